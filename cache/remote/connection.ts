// node:http, as fetch takes several times as long to load.
import { setMaxListeners } from "node:events";
import type { Agent, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { agentFor, proxyFor } from "./agent.ts";
import type { Endpoint, Method } from "./endpoint.ts";
import { RemoteFault } from "./fault.ts";

interface Reply {
  readonly status: number;
  /** Absent when it was larger than allowed. */
  readonly body?: Buffer;
}

const TICK_MS = 25;
// These say that a server or its gateway is busy for now. Every request of ours can safely be repeated.
const BUSY = [429, 502, 503, 504];
const PAUSES_MS = [50, 150, 400];

/** The requests of one build, which share one allowance of time. */
export class Connection {
  readonly #waitMs: number;
  readonly #abort = new AbortController();
  readonly #open = new Set<() => void>();
  #agent: Promise<Agent> | undefined;
  /** Whether the requests go through a proxy, which may then be what failed. */
  isProxied = false;
  #waitedMs = 0;
  #pending = 0;
  #stopClock = () => {};

  constructor(waitMs: number) {
    this.#waitMs = waitMs;
    // Every request that pauses listens for the end, and there may be hundreds.
    setMaxListeners(0, this.#abort.signal);
  }

  get isClosed(): boolean {
    return this.#abort.signal.aborted;
  }

  async send(endpoint: Endpoint, method: Method, object: string, maxBytes: number, body?: Buffer): Promise<Reply> {
    if (this.#pending++ === 0) this.#startClock();
    try {
      const sized = body && { "content-type": "application/octet-stream", "content-length": body.length };
      for (let tries = 0; ; tries++) {
        const { url, headers } = endpoint.address(method, object, body);
        const response = await this.#request(url, method, { ...headers, ...sized }, body);
        const reply = { status: response.statusCode ?? 0, ...(await bodyOf(response, maxBytes)) };
        const delay = delayAfter(response, tries);
        if (delay === undefined || delay > this.#waitMs - this.#waitedMs) return reply;
        await pause(delay, undefined, { signal: this.#abort.signal });
      }
    } catch (error) {
      throw this.isClosed ? this.#abort.signal.reason : error;
    } finally {
      if (--this.#pending === 0) this.#stopClock();
    }
  }

  close(reason?: RemoteFault): void {
    this.#abort.abort(reason);
    for (const giveUp of this.#open) giveUp();
    this.#agent?.then(
      (agent) => agent.destroy(),
      () => {},
    );
  }

  async #request(url: URL, method: Method, headers: OutgoingHttpHeaders, body?: Buffer): Promise<IncomingMessage> {
    const client = url.protocol === "https:" ? await import("node:https") : await import("node:http");
    const { signal } = this.#abort;
    this.isProxied = proxyFor(url) !== undefined;
    const agent = await (this.#agent ??= agentFor(url, signal));
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const request = client.request(url, { method, headers, agent }, resolve);
      let isAnswered = false;
      request.on("response", () => (isAnswered = true));
      const giveUp = () => {
        reject(signal.reason);
        request.destroy();
      };
      this.#open.add(giveUp);
      request.on("close", () => this.#open.delete(giveUp));
      request.on("error", (error: NodeJS.ErrnoException) => {
        // The server may close an idle connection just as it is used again.
        if (request.reusedSocket && !isAnswered && error.code === "ECONNRESET")
          this.#request(url, method, headers, body).then(resolve, reject);
        else reject(error);
      });
      request.end(body);
    });
  }

  /** Counts the time in which any request is open. A late tick means that the build was busy, not waiting. */
  #startClock(): void {
    let last = performance.now();
    const charge = () => {
      const now = performance.now();
      this.#waitedMs += Math.min(now - last, 4 * TICK_MS);
      last = now;
    };
    const timer = setInterval(() => {
      charge();
      if (this.#waitedMs < this.#waitMs) return;
      this.close(
        new RemoteFault(`it took more than ${this.#waitMs / 1000} s. SKILLKILN_REMOTE_CACHE_TIMEOUT allows more`),
      );
    }, TICK_MS);
    this.#stopClock = () => {
      charge();
      clearInterval(timer);
    };
  }
}

/** How long to wait before asking again. Undefined if the answer is final. */
function delayAfter({ statusCode = 0, headers }: IncomingMessage, tries: number): number | undefined {
  const least = BUSY.includes(statusCode) ? PAUSES_MS[tries] : undefined;
  // The random part keeps the requests that failed together from all coming back together.
  return least && Math.max(least * (1 + Math.random() / 2), Number(headers["retry-after"]) * 1000 || 0);
}

async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<{ body?: Buffer }> {
  if (Number(response.headers["content-length"]) > maxBytes) {
    response.destroy();
    return {};
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) return {};
    chunks.push(chunk);
  }
  return { body: Buffer.concat(chunks) };
}

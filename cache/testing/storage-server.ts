import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

/** Returns true when it has dealt with the request. */
type Interceptor = (request: IncomingMessage, response: ServerResponse, body: Buffer) => unknown;

/** Plain GET and PUT storage on loopback, which a test can inspect and make misbehave. */
export class StorageServer {
  readonly objects = new Map<string, Buffer>();
  /** Such as "GET ac". */
  readonly requests: string[] = [];
  intercept: Interceptor | undefined;
  token: string | undefined;
  url = "";
  readonly #server = createServer((request, response) => void this.#serve(request, response).catch(() => {}));

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Rewrites every object under `ac` or `cas`. */
  tamper(kind: string, change: (bytes: Buffer) => Buffer): void {
    for (const [path, bytes] of this.objects) if (path.includes(`/${kind}/`)) this.objects.set(path, change(bytes));
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "";
    const body = await buffer(request);
    this.requests.push(`${request.method} ${path.split("/").at(-2)}`);
    if ((await this.intercept?.(request, response, body)) === true) return;
    if (this.token && request.headers.authorization !== `Bearer ${this.token}`) response.writeHead(401).end();
    else if (request.method === "PUT") {
      this.objects.set(path, body);
      response.writeHead(201).end();
    } else response.writeHead(this.objects.has(path) ? 200 : 404).end(this.objects.get(path));
  }
}

export function answering(status: number): Interceptor {
  return (_, response) => Boolean(response.writeHead(status).end());
}

export function flipLastByte(bytes: Buffer): Buffer {
  return Buffer.concat([bytes.subarray(0, -1), Buffer.from([(bytes.at(-1) ?? 0) ^ 1])]);
}

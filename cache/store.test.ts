// What every store promises. e2e/servers/with-servers.sh adds real nginx and a real S3 server.
import { randomBytes } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { digestOf } from "./digest.ts";
import { openLocalStore } from "./local-store.ts";
import { openRemoteStore } from "./remote/index.ts";
import { generateKeys } from "./remote/signing.ts";
import { cacheSettings } from "./settings.ts";
import { realServers } from "./testing/real-servers.ts";
import { scratchFolder } from "./testing/scratch.ts";
import { StorageServer } from "./testing/storage-server.ts";

const keys = generateKeys();

function openRemote(env) {
  const store = openRemoteStore(cacheSettings({ ...keys, timeout: 60 }, { HOME: scratchFolder(), ...env }));
  onTestFinished(() => store.close());
  return store;
}

function clientsOf(env) {
  return () => {
    const store = openRemote(env);
    onTestFinished(() => expect(store.problem).toBeUndefined());
    return store;
  };
}

// Each backend makes an empty cache, and returns a way to open any number of clients on it.
const backends = [
  {
    name: "the local store",
    isRunning: true,
    create: async () => {
      const settings = cacheSettings({ dir: scratchFolder() }, {});
      return () => openLocalStore(settings);
    },
  },
  {
    name: "node:http",
    isRunning: true,
    create: async () => {
      const server = await new StorageServer().start();
      onTestFinished(() => server.stop());
      return clientsOf({ SKILLKILN_REMOTE_CACHE: `${server.url}/prefix/` });
    },
  },
  ...realServers.map((server) => ({ ...server, create: async () => clientsOf(server.env()) })),
];

for (const { name, isRunning, create } of backends) {
  describe.runIf(isRunning)(name, () => {
    const key = digestOf("key");

    test("misses what was never stored", async () => {
      const store = (await create())();
      expect([await store.getBlob(key), await store.getRecord(key)]).toEqual([undefined, undefined]);
    });

    test.each([
      ["empty", Buffer.alloc(0)],
      ["small", Buffer.from("héllo\0\r\n")],
      ["large and repetitive", Buffer.from("Write the test first.\n".repeat(200_000))],
      ["large and random", randomBytes(3_000_000)],
    ])("gives another client a blob and a record that are %s", async (_, bytes) => {
      const open = await create();
      const [writer, reader] = [open(), open()];
      expect([await writer.putBlob(digestOf(bytes), bytes), await writer.putRecord(key, bytes)]).toEqual([true, true]);
      expect((await reader.getBlob(digestOf(bytes)))?.equals(bytes)).toBe(true);
      expect((await reader.getRecord(key))?.equals(bytes)).toBe(true);
    });

    test("keeps a blob and a record of one name apart", async () => {
      const store = (await create())();
      await store.putBlob(key, Buffer.from("key"));
      expect(await store.getRecord(key)).toBeUndefined();
      await store.putRecord(key, Buffer.from("record"));
      expect(String(await store.getBlob(key))).toBe("key");
    });

    test("returns the latest version of a record", async () => {
      const store = (await create())();
      for (let version = 0; version < 40; version++) {
        await store.putRecord(key, Buffer.from(`version ${version}`));
        expect(String(await store.getRecord(key))).toBe(`version ${version}`);
      }
    });

    test("after two writers at once, holds all their blobs and one whole record", async () => {
      const open = await create();
      const blobs = Array.from({ length: 20 }, (_, index) => Buffer.from(`blob ${index}`));
      const records = ["first", "other"];
      await Promise.all(
        records.map(async (record) => {
          const writer = open();
          await Promise.all(blobs.map((blob) => writer.putBlob(digestOf(blob), blob)));
          await writer.putRecord(key, Buffer.from(record));
        }),
      );
      const reader = open();
      expect(await Promise.all(blobs.map((blob) => reader.getBlob(digestOf(blob))))).toEqual(blobs);
      expect(records).toContain(String(await reader.getRecord(key)));
    });
  });
}

for (const { name, isRunning, env, wrongSecret } of realServers) {
  test.runIf(isRunning)(`${name} refuses a wrong secret, which the message does not repeat`, async () => {
    const store = openRemote({ ...env(), ...wrongSecret });
    expect(await store.putRecord(digestOf("key"), Buffer.from("record"))).toBe(false);
    expect(store.problem).toMatch(/status 40[13]\. Check/);
    expect(store.problem).not.toContain("wrong-secret");
  });
}

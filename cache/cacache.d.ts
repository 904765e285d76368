// The parts of cacache that the local store loads. Its entry point also brings in a glob library.
declare module "cacache/lib/content/path.js" {
  export default function contentPath(cache: string, integrity: string): string;
}

declare module "cacache/lib/content/read.js" {
  export default function read(cache: string, integrity: string): Promise<Buffer>;
}

declare module "cacache/lib/content/write.js" {
  export default function write(cache: string, bytes: Buffer, options: { algorithms: string[] }): Promise<unknown>;
}

declare module "cacache/lib/entry-index.js" {
  const index: {
    bucketPath(cache: string, key: string): string;
    find(cache: string, key: string): Promise<{ integrity: string } | null>;
    insert(cache: string, key: string, integrity: string): Promise<object | undefined>;
  };
  export default index;
}

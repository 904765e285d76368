import { randomUUID } from "node:crypto";

/** The servers that e2e/servers/with-servers.sh has started, each with the settings for an empty cache on it. */
export const realServers = [
  {
    name: "nginx",
    isRunning: Boolean(process.env.SKILLKILN_TEST_NGINX),
    env: () => ({
      SKILLKILN_REMOTE_CACHE: `${process.env.SKILLKILN_TEST_NGINX}/${randomUUID()}`,
      SKILLKILN_CACHE_TOKEN: "test-token",
    }),
    wrongSecret: { SKILLKILN_CACHE_TOKEN: "wrong-secret" },
  },
  {
    name: "S3",
    isRunning: Boolean(process.env.SKILLKILN_TEST_S3),
    env: () => ({
      SKILLKILN_REMOTE_CACHE: `s3://bucket/team cache/${randomUUID()}`,
      AWS_ENDPOINT_URL_S3: process.env.SKILLKILN_TEST_S3 ?? "",
      AWS_ACCESS_KEY_ID: "test-key",
      AWS_SECRET_ACCESS_KEY: "test-secret",
    }),
    wrongSecret: { AWS_SECRET_ACCESS_KEY: "wrong-secret" },
  },
];

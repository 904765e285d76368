import { expect, test } from "vitest";
import { hasTokenInLine, hasTokenInUrlPath, isTokenArgument } from "./token-shapes.ts";

const RANDOM = "q7Zk2mXw9Lp4Rt8vB1nc";
const TOKENS = [
  "SEKRET",
  "hunter2",
  `key_${RANDOM}`,
  "550e8400-e29b-41d4-a716-446655440000",
  "YWJjZGVmZw==",
  "a-1234567890",
];

test.each(TOKENS)("%s is a token, as an argument and in a URL's path", (token) => {
  expect(isTokenArgument(token, false)).toBe(true);
  expect(hasTokenInUrlPath(`curl "https://mcp.example/s/${token}/mcp"`)).toBe(true);
});

test.each([
  "-y",
  "--readOnly",
  "--log-level=DEBUG",
  "@modelcontextprotocol/server-filesystem",
  "@upstash/context7-mcp@1.0.14",
  "awslabs.s3-tables-mcp-server@latest",
  "ghcr.io/github/github-mcp-server:v0.4",
  `mcp/fetch@sha256:${"3f".repeat(32)}`,
  "/Users/me/X9/data",
  "C:\\Users\\ME",
  "docs/README.md",
  "localhost:8080",
  "s3",
  "https://X1.example/mcp",
])("the argument %s is no token", (argument) => expect(isTokenArgument(argument, false)).toBe(false));

test("after a flag, a name in capitals is no token, but a random word is", () => {
  expect(["GITHUB_TOKEN", RANDOM].map((argument) => isTokenArgument(argument, true))).toEqual([false, true]);
});

test.each([
  "https://mcp.context7.com/mcp",
  "http://127.0.0.1:3845/api/v1/sse",
  "https://gitmcp.io/Acme/MyRepo/README.md",
  "git+https://example.com/acme/kit@3f786850e387550fdab836ed7e6dc881de23001b",
])("the path of %s has no token", (url) => expect(hasTokenInUrlPath(url)).toBe(false));

test("a command line has a token only where a word looks random", () => {
  expect(hasTokenInLine(`notify --to '${RANDOM}'`)).toBe(true);
  expect(hasTokenInLine("python3 ./check.py | grep -E 'TODO|FIXME' && echo OK")).toBe(false);
});

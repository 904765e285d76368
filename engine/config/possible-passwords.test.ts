import { expect, test } from "vitest";
import { mayHavePasswordInLine, mayHavePasswordInUrlPath } from "./possible-passwords.ts";

test.each([
  "notify swordfish",
  "notify 'correct horse'",
  "notify hunter2",
  "notify YWJjZGVmZw==",
  "notify --pin 4711",
  "notify --pass=SWORDFISH",
  "notify my.pass",
  "mysql -pswordfish",
  "PASS=swordfish ./notify.sh",
  "npx --token swordfish docs-mcp",
  "npx -y db-mcp swordfish",
  "docker run -e PASS=swordfish mcp/db",
  "db /password:swordfish",
  "db --password /swordfish",
  "db ./data.db?password=swordfish",
  "./a.sh && curl https://example.com/swordfish",
])("%s may have a password", (line) => expect(mayHavePasswordInLine(line)).toBe(true));

test.each([
  "npx -y @modelcontextprotocol/server-filesystem /Users/me/X9/data C:\\Users\\ME .",
  "uvx awslabs.s3-tables-mcp-server@latest --readOnly --port 8080 --transport=stdio",
  "docker run -i --rm -e GITHUB_TOKEN ghcr.io/github/github-mcp-server:v0.4",
  "npx mcp-remote https://X1.example/mcp",
  "db --token-file /etc/db/token",
  "CI=1 npm run lint >/dev/null 2>&1 || exit 2",
  "python3 ./check.py docs/README.md",
])("%s has none", (line) => expect(mayHavePasswordInLine(line)).toBe(false));

test.each([
  ["https://mcp.context7.com/mcp", false],
  ["http://127.0.0.1:3845/api/v1/sse", false],
  ["https://mcp.example/s/q7Zk2mXw9Lp4/mcp", true],
  ["https://mcp.example/swordfish", true],
])("the path of %s may have a password: %s", (url, verdict) => expect(mayHavePasswordInUrlPath(url)).toBe(verdict));

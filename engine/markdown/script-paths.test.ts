import { expect, test } from "vitest";
import { scriptPathsIn } from "./script-paths.ts";

const pathsIn = (text) => scriptPathsIn(text).map(({ path }) => path);

test.each([
  '. "$(dirname "$0")/../../lib/a"; hello',
  'source "$(dirname -- "$(readlink -f "${BASH_SOURCE[0]}")")"/../../lib/a',
  '. "${0%/*}/../../lib/a"',
  '. "$(cd "$(dirname "$0")/../.." >/dev/null 2>&1 && pwd)/lib/a"',
  'HERE="$(cd "$(dirname "$0")" && pwd)"\n. "${HERE}/../../lib/a"',
  'cat "$(dirname $0)/../../lib/a/day-$n.txt"',
  'require(__dirname + "/../../lib/a")',
  "read(path.join(__dirname, '..', '..', 'lib', 'a'))",
  "const here = dirname(fileURLToPath(import.meta.url));\nread(`${here}/../../lib/a`)",
  'open(Path(__file__).resolve().parents[2] / "lib" / "a")',
  'HERE = Path(__file__).parent\nopen(HERE.parent.parent / "lib/a")',
  'os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "..", "lib", "a")',
  '. "$PSScriptRoot\\..\\..\\lib\\a"',
  "call %~dp0..\\..\\lib\\a",
])("%j leads two folders up", (script) => {
  expect(pathsIn(script)).toEqual(["../../lib/a"]);
});

test.each([
  '. "$(dirname "$0")/lib.sh"',
  'echo "usage: $0 ../input"',
  'cat "$OUT/../../lib/a"; echo $0',
  "print(__file__); open(path.parent.parent)",
  "awk '{ print $0 }' ../a",
])("%j builds no path above its folder", (script) => {
  expect(pathsIn(script)).toEqual([]);
});

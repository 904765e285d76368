// Preloaded into the CLI. At the FAULT_AT-th call that changes the disk, it dies, or with FAULT=edit edits a source.
// Without FAULT_AT it prints how many such calls there were. With REFUSED_RENAME, a rename to that file fails, and
// only the calls after it count.
const fs = require("node:fs");

const CHANGING = ["mkdirSync", "writeFileSync", "writevSync", "renameSync", "unlinkSync", "rmSync", "rmdirSync"];
const { FAULT, FAULT_AT, REFUSED_RENAME } = process.env;
let calls = 0;
let isCounting = !REFUSED_RENAME;
// Saving bytecode would add calls to the first run only.
process.env.NODE_DISABLE_COMPILE_CACHE = "1";

for (const name of CHANGING) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (!isCounting && name === "renameSync" && args[1].endsWith(REFUSED_RENAME)) {
      isCounting = true;
      throw Object.assign(new Error("i/o error"), { code: "EIO", syscall: "rename" });
    }
    if (!isCounting || ++calls !== Number(FAULT_AT)) return original(...args);
    if (FAULT === "edit") {
      fs.appendFileSync(process.env.FAULT_FILE, "Edited during the build.\n");
      return original(...args);
    }
    // A process can die half-way through a write.
    if (name === "writevSync") original(args[0], args[1].slice(0, 1));
    if (name === "writeFileSync") original(args[0], args[1].slice(0, args[1].length >> 1), args[2]);
    return process.kill(process.pid, "SIGKILL");
  };
}
if (!FAULT_AT) process.on("exit", () => fs.writeSync(2, `\ncalls: ${calls}\n`));

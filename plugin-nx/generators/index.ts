export { init } from "./init.ts";
export { skill } from "./skill.ts";
export { team } from "./team.ts";

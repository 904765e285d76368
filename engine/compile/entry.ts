// What a build loads once it finds that something has changed.
export { build } from "./build.ts";
export { Session } from "./session.ts";

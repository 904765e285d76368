export { castOf } from "../cast/cast.ts";
export { checkCompositions } from "../cast/compositions.ts";
export { loadConfig } from "../config/load.ts";
export { gitRequestOf } from "../sources/resolve.ts";
export { readRole } from "../sources/roles.ts";

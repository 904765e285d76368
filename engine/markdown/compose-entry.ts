// The half that works from analyses alone. It loads neither the Markdown nor the YAML parser.
export { composeAgent, dedupeSkills } from "./compose.ts";
export { isShared, renderPart } from "./render.ts";
export type { AgentInput, AgentPart, ComposedPart, Composition, SkillAnalysis, SkillInput } from "./types.ts";

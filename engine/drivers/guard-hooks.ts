// The guard as a command hook: how each tool words its events, and how it wants to be answered.
import { type Caller, Guard } from "./guard.ts";

export type HookedTool = "claude" | "codex" | "gemini" | "copilot";
/** Before or after a tool's call, a message from the person, or a compaction. */
export type Moment = "before" | "after" | "message" | "compaction";

interface Input {
  readonly command?: string;
  readonly subagent_type?: string;
  readonly agent_type?: string;
  readonly agent_name?: string;
}

/** Copilot CLI's names are those in camel case. */
interface HookEvent {
  readonly cwd: string;
  readonly prompt?: string;
  readonly session_id?: string;
  readonly agent_id?: string;
  readonly tool_input?: Input;
  readonly tool_response?: unknown;
  readonly sessionId?: string;
  readonly agentId?: string;
  readonly parentAgentId?: string;
  readonly toolArgs?: Input;
  readonly toolResult?: unknown;
}

interface Dialect {
  /** The tool's own general agent, which any work may use. */
  readonly general: string;
  readonly deny: (reason: string) => object;
  /** Has the tool ask the person. Codex would run the command, and Gemini CLI with -p would exit. */
  readonly ask?: (reason: string) => object;
  /** The moment at which the tool takes the reminder. Gemini CLI does not say when it has compacted. */
  readonly remind?: { readonly at: Moment; readonly as: (text: string) => object };
}

const decision = (permissionDecision: string) => (permissionDecisionReason: string) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason },
});

const AT_SESSION_START: Dialect["remind"] = {
  at: "compaction",
  as: (additionalContext) => ({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } }),
};

// No reply ever allows a call, since that would lift the project's own permissions.
const DIALECTS: Record<HookedTool, Dialect> = {
  claude: { general: "general-purpose", deny: decision("deny"), ask: decision("ask"), remind: AT_SESSION_START },
  codex: { general: "default", deny: decision("deny"), remind: AT_SESSION_START },
  gemini: { general: "generalist", deny: (reason) => ({ decision: "deny", reason }) },
  copilot: {
    general: "general-purpose",
    deny: (permissionDecisionReason) => ({ permissionDecision: "deny", permissionDecisionReason }),
    remind: { at: "after", as: (additionalContext) => ({ additionalContext }) },
  },
};

interface HookCall extends Pick<Caller, "guard"> {
  readonly tool: HookedTool;
  readonly moment: Moment;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** What the hook prints, if anything. */
export function replyTo(event: HookEvent, { tool, moment, guard: name, env }: HookCall): object | undefined {
  const { general, deny, ask, remind } = DIALECTS[tool];
  const session = event.session_id ?? event.parentAgentId ?? event.sessionId;
  if (session === undefined) return undefined;
  const folders = [event.cwd, (tool === "claude" && env.CLAUDE_PROJECT_DIR) || event.cwd];
  const guard = new Guard({ session, agent: event.agent_id ?? event.agentId, folders, guard: name });
  const { command, ...input } = event.tool_input ?? event.toolArgs ?? {};

  if (moment === "before" && command !== undefined) {
    // With -p there is nobody to ask, so a message must do, or no gate could ever be answered.
    const reason = guard.needForApproval(command, !ask || env.CLAUDE_CODE_SESSION_ATTENDED === "0");
    return reason === undefined ? undefined : (ask ?? deny)(reason);
  }
  if (moment === "before") {
    const agent = input.subagent_type ?? input.agent_type ?? input.agent_name ?? general;
    const reason = agent === general ? undefined : guard.refusalToStart(agent);
    return reason === undefined ? undefined : deny(reason);
  }
  if (moment === "message") guard.noteMessage(event.prompt ?? "");
  else if (moment === "compaction") guard.noteCompaction();
  else if (command !== undefined)
    guard.noteCommand(command, JSON.stringify(event.tool_response ?? event.toolResult ?? ""));
  if (remind?.at !== moment) return undefined;
  const text = guard.reminder();
  return text === undefined ? undefined : remind.as(text);
}

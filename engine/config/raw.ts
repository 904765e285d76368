// A config file as schema.json lets it be written.
import type { AcceptedLosses, AgentSettings, Integration, Marketplace } from "./model.ts";
import type { RawSettings } from "./settings-model.ts";
import type { Budget, RawSources } from "./setup-model.ts";

type Named<T> = Readonly<Record<string, T>>;

export interface RawComposed extends AgentSettings {
  readonly compose: readonly string[];
  readonly description: string;
  readonly budget?: number;
  readonly dedupe?: boolean;
  readonly emit?: boolean;
  readonly vars?: RawConfig["vars"];
}

type RawAtomic = string | { readonly path: string; readonly resources?: Named<string> };

export type RawLocation = {
  readonly skill?: string;
  readonly path?: string;
  readonly file?: string;
  readonly kind?: string;
} & {
  readonly [form in Integration]?: { readonly repo: string } & Named<string>;
};

export interface RawField {
  readonly type: string;
  readonly input?: boolean;
  readonly description?: string;
  readonly location?: RawLocation;
  readonly default?: unknown;
}

export type RawState = Named<string | RawField | Named<string>>;

interface RawBranch {
  readonly when?: string;
  readonly to?: string;
  readonly max?: number;
  readonly else?: string;
}

export interface RawBody {
  readonly id?: string;
  readonly agent?: string;
  readonly task?: string;
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  readonly holds?: string | readonly string[];
  readonly checks?: string | readonly string[];
  readonly held?: string;
  readonly async?: boolean;
  readonly policy?: "block" | "skip" | "use-latest";
  readonly gate?: string;
  readonly flow?: string | readonly RawStep[];
  readonly graph?: readonly RawStep[];
  readonly over?: string;
  readonly as?: string;
  readonly state?: RawState;
  readonly serial?: boolean;
  readonly max_items?: number;
  readonly branches?: readonly (readonly RawStep[])[];
  readonly roles?: string | readonly string[];
  readonly max_rounds?: number;
  readonly max_total_commands?: number;
  readonly convergence_threshold?: number;
  readonly converged?: string;
}

export type RawStep = Named<RawBody | null> & { readonly then?: string | readonly RawBranch[] | null };

export interface RawTeam {
  /** These two are only for an entry of `flows`. */
  readonly description?: string;
  readonly state?: RawState;
  readonly flow?: readonly RawStep[];
  readonly orchestrator?: string;
  readonly caps?: { readonly agents?: number };
  readonly delegation?: "nested" | "flat";
  readonly invocation?: "auto" | "manual";
  readonly enforce?: boolean;
  readonly status_file?: string;
  readonly settings_file?: string;
  readonly held?: Named<string>;
}

export interface RawConfig {
  readonly name?: string;
  readonly version?: string;
  readonly description?: string;
  readonly author?: string;
  readonly marketplace?: string | Marketplace;
  readonly targets?: readonly string[];
  readonly imports?: readonly string[];
  readonly acceptLoss?: AcceptedLosses;
  readonly trust?: Named<readonly string[]>;
  readonly skills?: {
    readonly standalone?: RawSources;
    readonly atomic?: Named<RawAtomic>;
    readonly roles?: Named<string>;
    readonly composed?: Named<RawComposed>;
  };
  readonly agents?: RawSources;
  readonly commands?: RawSources;
  readonly rules?: RawSources;
  readonly mcpServers?: RawSettings;
  readonly hooks?: RawSettings;
  readonly permissions?: RawSettings;
  readonly vars?: Named<string | number | boolean>;
  readonly models?: Named<Named<string>>;
  readonly outDir?: string;
  readonly budget?: Budget;
  readonly resources?: Named<Named<string>>;
  readonly state?: RawState;
  readonly team?: RawTeam;
  readonly flows?: Named<RawTeam>;
}

/** Keys that start with `x-` belong to the user. */
export function withoutExtensions<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([key]) => !key.startsWith("x-"))) as T;
}

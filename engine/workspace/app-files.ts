// What a build does for the web app around its config, if there is one.
import { resolve } from "node:path";
import { digestOf } from "../../cache/digest.ts";
import { AppFolder } from "../app/app-folder.ts";
import { exposuresOf, publishedFoldersOf } from "../app/published-folders.ts";
import { stateOfTypes, typesFileOf } from "../app/types-file.ts";
import type { CompiledTeam } from "../compile/compile-team.ts";
import { outputStampId } from "../files/ids.ts";
import { untilReady } from "../graph/suspend.ts";
import type { Write } from "../output/changes.ts";
import type { Finding } from "../support/diagnostic.ts";
import type { Id } from "../support/ids.ts";
import { relativeTo } from "../support/paths.ts";
import type { Session } from "./session.ts";

/** The errors that keep prompts out of published folders. Like `typesWrites`, it adds its stamps to `stampIds`. */
export function exposures({ compiler, checkout }: Session, team: CompiledTeam, stampIds: Set<Id>): Finding[] {
  const { outputRoot } = compiler;
  const { root, published = [] } = checkout.options;
  // No framework builds into a tool's hidden folder, so most teams need no look at the app.
  const mayClash = team.targets.some(({ folder }) => !folder.startsWith("."));
  const app = mayClash && new AppFolder(root, relativeTo(root, outputRoot.folder), checkout.stamps, stampIds);
  return exposuresOf(team, [...published, ...(app ? publishedFoldersOf(app, outputRoot.folder) : [])], outputRoot);
}

/** The write that brings the types of Vite's modules up to date, if the app needs one. */
export async function typesWrites(session: Session, stampIds: Set<Id>): Promise<Write[]> {
  const { stamps, options } = session.checkout;
  // A build into another folder, such as Nx's bundle, must write nothing outside it.
  if (options.outDir !== undefined) return [];
  const file = typesFileOf(new AppFolder(options.root, ".", stamps, stampIds), options.root);
  if (file === undefined) return [];
  const path = relativeTo(options.root, resolve(options.root, file));
  const content = await untilReady(() => session.moduleTypes(path));
  if (content === null) return [];
  const stampId = outputStampId(path, digestOf(content));
  stampIds.add(stampId);
  if (stamps.isTrusted(stampId)) return [];
  const { confirm } = stamps.observe(stampId);
  const state = stateOfTypes(resolve(options.root, path), content);
  if (state === "missing" || state === "stale")
    return [{ path: session.compiler.outputRoot.fromRoot(path), exists: state === "stale", content, stampId }];
  confirm();
  return [];
}

// Presents the sources of `mcpServers`, `hooks` and `permissions` to the kinds of artifacts that they hold.
import { LARGEST_SCANNED_SCRIPT, takesModuleType } from "../artifacts/script-packages.ts";
import type { SettingsReader } from "../artifacts/settings-entry.ts";
import { joinPath } from "../sources/confined-paths.ts";
import { packageFolderOf } from "../sources/npm.ts";
import type { SourceFile } from "../sources/source-file.ts";
import { supportFilesOf } from "../sources/support-files.ts";
import { ancestorsOf, childOf, isFetched, isWithin, parentOf } from "../support/paths.ts";
import type { ConfigNodes } from "./config-nodes.ts";
import { settingsModule } from "./modules.ts";
import type { NodeContext } from "./node-context.ts";
import type { OutputSurvey } from "./output-survey.ts";
import type { Sources } from "./source-reader.ts";
import type { SupportNodes } from "./support-nodes.ts";
import type { TargetNodes } from "./target-nodes.ts";

type Copy = readonly [path: string, file: SourceFile];

const SCRIPT_ABOVE = /(?:\.\.\/)+[\w./-]+\.(?:sh|bash|[cm]?[jt]s|py|rb)\b/g;
const NEEDS_QUOTES = /[^\w./@+-]/;
/** These say how a script is run, and what it depends on. */
const MANIFESTS = ["package.json", "pyproject.toml", "requirements.txt"];

export function defineSettingsNodes(
  { graph, files, report }: NodeContext,
  nodes: ConfigNodes & OutputSurvey & SupportNodes & TargetNodes & Pick<Sources, "trust" | "mayBeNamedBy">,
) {
  const sources = graph.view(
    "settings-entries",
    (key) => nodes.config()?.setup.settings.filter((each) => each.key === key) ?? [],
  );
  const realFile = graph.view("settings-file", (file) => (isFetched(file) ? undefined : files.realPath(file)));
  const realOf = (file: string) => realFile(file) ?? undefined;
  const partsIn = (real: string) => nodes.partsIn(real, nodes.outDir() ?? undefined);

  /** A file, or all that a folder holds. The rules for a skill's own files hold here too. */
  function copiesOf(home: string, path: string): Copy[] {
    const place = joinPath(home, path);
    const owner = childOf(home, ".referenced");
    if (path.startsWith("..") || !nodes.mayBeNamedBy(owner, place)) return [];
    const isFolder = files.folder(place).kind === "folder";
    const [folder, start] = isFolder ? [place, path] : [parentOf(place), parentOf(path)];
    const options = isFolder ? { isWhole: true } : { only: [path.slice(path.lastIndexOf("/") + 1)] };
    const listing = supportFilesOf(nodes.supportContext, childOf(folder, ".referenced"), options);
    return listing.files.flatMap((name): Copy[] => {
      const file = nodes.sourceFileOf(childOf(folder, name), place, listing.private.includes(name));
      return file ? [[childOf(start, name), file]] : [];
    });
  }

  /** Each script's folder, and whatever else of the home the scripts name, such as a plugin's skills. */
  const filesAround = graph.view("script-files", (argument): Copy[] => {
    const [home, isPlugin, ...paths] = JSON.parse(argument) as [string, boolean, ...string[]];
    const listing = files.folder(home);
    const isOurs = (path: string) => nodes.supportContext.ownPaths().includes(joinPath(home, path));
    const names = (listing.kind === "folder" ? listing.entries : [])
      .map(({ name }) => name)
      .filter((name) => !isOurs(name));
    // A project's own scripts name its other folders in order to work on them.
    const isProject = !isPlugin && (nodes.fromOutputRoot(home) === "." || /^[./]+$/.test(home));
    const isFile = (path: string) => files.file(joinPath(home, path)).kind === "file";
    // A hidden folder, such as .claude, holds much else.
    const takesFolder = (path: string) =>
      isFile(path) && !/(?:^|\/)\.[^/]*$/.test(parentOf(path)) && !isOurs(parentOf(path));
    const wanted = new Set(paths.map((path) => (takesFolder(path) ? parentOf(path) : path)));
    if (isProject) wanted.delete(".");
    else for (const name of MANIFESTS) if (names.includes(name)) wanted.add(name);
    const copies = new Map<string, SourceFile>();
    const own = new Set(wanted);
    for (const path of wanted) {
      for (const [name, file] of copiesOf(home, path)) {
        copies.set(name, file);
        if (takesModuleType(name, file, files)) {
          const manifests = ancestorsOf(name).map((folder) => childOf(folder, "package.json"));
          for (const manifest of manifests.slice(1).filter(isFile)) wanted.add(manifest);
        }
        const info = files.file(file.source);
        if (
          !own.has(path) ||
          /\.(?:md|json|toml|txt)$/.test(name) ||
          info.kind !== "file" ||
          info.size > LARGEST_SCANNED_SCRIPT
        )
          continue;
        const text = files.text(file.source) ?? "";
        // A hook that cannot load its helper may well let everything through.
        for (const [helper] of text.matchAll(SCRIPT_ABOVE)) {
          const above = joinPath(parentOf(name), helper);
          if (above.startsWith("..") || !isFile(above)) continue;
          wanted.add(above);
          own.add(above);
        }
        for (const [, lead, next] of text.matchAll(/(\.\/|[/"'])(\w[\w.-]*)(?=[/"'\s])/g))
          if (names.includes(next as string) && (!isProject || (lead === "./" && name === path)))
            wanted.add(next as string);
      }
    }
    return [...copies];
  });

  const reader: SettingsReader = {
    sections: (key) =>
      sources(key).flatMap((source) => settingsModule().sectionsOf(source, { files, report, realOf, partsIn })),
    filesAround: (home, isPlugin, paths) => filesAround(JSON.stringify([home, isPlugin, ...paths])),
    inProject(folder) {
      const path = nodes.fromOutputRoot(folder);
      return isFetched(path) || /^\.\.|node_modules/.test(path) || NEEDS_QUOTES.test(path) ? undefined : path;
    },
    installedAt(folder, project) {
      if (isFetched(folder) || !packageFolderOf(`${folder}/`) || isWithin(folder, childOf(project, ".."))) return;
      const path = nodes.fromOutputRoot(folder);
      // A workspace installs above its packages. Any other way up may hold the checkout's own name.
      return /^(?:\.\.\/)+(?!node_modules\/|\.\.\/)/.test(path) || NEEDS_QUOTES.test(path) ? undefined : path;
    },
    outputRoot: nodes.outputRootPath,
    grants: nodes.trust,
  };

  /** Such a file is read without the entries of any build, and so can take them. */
  const hasRead = (file: string) => graph.isNeeded(realFile.ids.of(file));
  return { reader, hasRead };
}

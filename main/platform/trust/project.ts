// Reads what a project brings, and decides how much of it counts.
import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { definedOnly } from '../../core/json';
import { msg } from '../../core/text/phrase';
import type { Home } from '../config/home';
import type { Settings } from '../config/schema';
import { readSettingsFile } from '../config/settings-file';
import { realOrSame } from '../files/entries';
import { isInside } from '../files/real-path';
import { findLayout, type Layout } from '../git/layout';
import { changesSince, type Found, type TrustChange } from './changes';
import { readClaudeFiles } from './claude-files';
import { readMcpFiles } from './mcp-file';
import type { WaitingServer } from './own-servers';
import { pluginsIn } from './plugin-files';
import { digestOf, readRecord } from './record';
import { splitByTrust, type Baseline } from './tightening';

/** Something of the project's that counts only once it is trusted. */
export interface TrustItem {
  /** A setting, such as `permissions.allow`, or a plugin's file or folder. */
  name: string;
  /** The file or folder that it is in. */
  source: string;
  /** A setting's value. A plugin has none. */
  value?: unknown;
  /** The other agent whose setting it is. */
  agent?: string;
  /** How it differs from what the user last trusted. */
  change?: TrustChange;
}

export interface Trust {
  /** `vouched` is by `trustedProjects` or `--trust-project`, whatever the project comes to hold. */
  state: 'nothing_waits' | 'waiting' | 'declined' | 'trusted' | 'vouched';
  items: TrustItem[];
  /** Changes whenever the items do. */
  fingerprint: string;
  /** The user has trusted another version, and not this one. */
  hasChanged: boolean;
  /** The names of what that version had, and this one has not. */
  removed: string[];
  /** The items as they were found, for the record of an answer. */
  found: Found[];
  /** The `.coppice` folders that are read, whether or not they are there. */
  folders: string[];
}

export interface ProjectSource {
  id: string;
  cwd: string;
  /** By `--trust-project`. */
  trustedForNow: boolean;
}

export const NO_PROJECT: Trust = {
  state: 'nothing_waits',
  items: [],
  fingerprint: '',
  hasChanged: false,
  removed: [],
  found: [],
  folders: [],
};

/** `ownItems` are those of the user's own settings that wait for trust in the project. */
export async function loadProject(
  home: Home,
  project: ProjectSource,
  user: Baseline & { areClaudeHooksOff: boolean },
  ownItems: WaitingServer[],
) {
  const layout = await findLayout(project.cwd);
  const { folders, restricting } = await settingsFolders(home, project.cwd, layout);
  const [claudeFiles, mcpFiles, ownFolders] = await Promise.all([
    user.settings.otherAgentFiles === false
      ? []
      : readClaudeFiles(home, project.cwd, layout, user.areClaudeHooksOff),
    readMcpFiles(project.cwd, layout),
    Promise.all(folders.map((folder) => readFolder(folder, user))),
  ]);
  const parts = [...claudeFiles, ...mcpFiles, ...ownFolders];
  const inherited = (await Promise.all(restricting.map((folder) => readFolder(folder, user))))
    .filter(
      ({ harmless }) => !ownFolders.some((part) => isDeepStrictEqual(part.harmless, harmless)),
    )
    .map(({ file, harmless }) => ({ file, settings: harmless }));
  const found: Found[] = [...parts.flatMap(({ items }) => items), ...ownItems];
  const fingerprint = digestOf(found.map(({ digest }) => digest).sort());
  const record = await readRecord(home.trustFile(project.id));

  let state: Trust['state'] = 'waiting';
  const places = [project.cwd, layout?.mainRoot ?? project.cwd];
  if (project.trustedForNow || (await isListed(places, user.settings, home))) state = 'vouched';
  else if (found.length === 0) state = 'nothing_waits';
  else if (record.trusted.includes(fingerprint)) state = 'trusted';
  else if (record.declined.includes(fingerprint)) state = 'declined';

  const isTrusted = state === 'trusted' || state === 'vouched';
  const hasChanged = !isTrusted && found.length > 0 && record.items.length > 0;
  const { changes = [], removed = [] } = hasChanged ? changesSince(record, found) : {};
  const items = found.map(({ name, source, value }, index) => ({
    name,
    source: relative(project.cwd, source),
    value,
    change: changes[index],
  }));
  return {
    isTrusted,
    claudeFiles,
    trust: { state, items, fingerprint, hasChanged, removed, found, folders } satisfies Trust,
    layers: [
      ...inherited,
      ...parts.map(({ file, all, harmless }) => ({ file, settings: isTrusted ? all : harmless })),
    ],
    warnings: parts.flatMap(({ warnings }) => warnings),
  };
}

/**
 * The folder at the repository's top, then that of the subfolder that was opened. Settings that
 * were never committed are missing from a worktree, so the main checkout's stand in for them. Where
 * the worktree has its own, those of the main checkout are still `restricting`.
 */
async function settingsFolders(home: Home, cwd: string, layout: Layout | undefined) {
  const inside = (folder: string) => join(folder, '.coppice');
  const { root = cwd, mainRoot = cwd } = layout ?? {};
  // Opened in the user's home, `.coppice` is Coppice's own.
  const own = await Promise.all([home.root, inside(home.userFolder)].map(realOrSame));
  const isProjects = async (folder: string) => !own.includes(await realOrSame(folder));
  const folders: string[] = [];
  const restricting: string[] = [];
  for (const place of new Set([root, cwd])) {
    const [here, inMain] = [inside(place), inside(join(mainRoot, relative(root, place)))];
    if (inMain !== here && (await isProjects(inMain))) {
      const isEmpty = (await readdir(here).catch(() => [])).length === 0;
      (isEmpty ? folders : restricting).push(inMain);
    }
    if (await isProjects(here)) folders.push(here);
  }
  return { folders, restricting };
}

async function readFolder(folder: string, user: Baseline) {
  const [file, pluginFolder] = [join(folder, 'config.json'), join(folder, 'plugins')];
  const [{ settings, warnings }, plugins] = await Promise.all([
    readSettingsFile(file),
    pluginsIn(pluginFolder),
  ]);
  const { trustedProjects, otherAgentFiles, ...all } = settings;
  for (const name of Object.keys(definedOnly({ trustedProjects, otherAgentFiles })))
    warnings.push(msg`${file}: "${name}" counts only in your own settings. It is ignored.`);
  const { harmless, waiting } = splitByTrust(all, user);
  const items = [
    ...waiting.map((setting) => ({ ...setting, source: file, digest: digestOf(setting) })),
    ...plugins.map(({ files, ...each }) => ({
      name: each.name,
      source: pluginFolder,
      digest: digestOf(each),
      files,
    })),
  ];
  return { file, all, harmless, items, warnings };
}

async function isListed(places: string[], { trustedProjects = [] }: Settings, home: Home) {
  const listed = await Promise.all(trustedProjects.map((path) => realOrSame(home.expand(path))));
  return listed.some((folder) => places.some((place) => isInside(folder, place)));
}

// What a project brings for another agent. That agent would run it as it starts, unasked and
// outside the sandbox, so it starts only once the user has trusted these very contents.
import { readdir, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import * as jsonc from 'jsonc-parser';
import { isNestedTooDeep, isObject, type JsonObject } from '../core/json';
import { CoppiceError, msg } from '../core/text/phrase';
import { listed } from '../engine/session/checkpointing/shortfalls';
import type { Obstacle } from '../engine/session/hosting';
import type { Workspace } from '../engine/workspace/workspace';
import { realOrSame } from '../platform/files/entries';
import { slashed } from '../platform/files/real-path';
import { readTextStart } from '../platform/files/text-file';
import { findLayout } from '../platform/git/layout';
import { changesSince, remembered, type Found } from '../platform/trust/changes';
import { pluginsIn } from '../platform/trust/plugin-files';
import { readRecord, digestOf, recordAnswer } from '../platform/trust/record';
import { Hindrance, type AgentEntry } from './catalogue';
import { FAMILIES, type Family } from './known';

interface Brought {
  /** Settings, of which all waits but these keys, so that a key that is new waits too. */
  files: string[];
  harmless: RegExp;
  /** Folders of code. */
  code?: string[];
  /** Folders of Markdown files, and the keys of their front matter that wait. */
  prompts?: { folders: string[]; keys: RegExp };
}

const BROUGHT: Record<Family, Brought> = {
  claude: {
    files: ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'],
    harmless:
      /^(\$schema|permissions|model|effortLevel|alwaysThinkingEnabled|attribution|includeCoAuthoredBy|language|outputStyle|cleanupPeriodDays|respectGitignore|disabledMcpjsonServers)$/,
    prompts: {
      folders: ['.claude/agents', '.claude/commands', '.claude/skills'],
      keys: /\b(hooks|mcpServers)["']?\s*:/,
    },
  },
  codex: {
    files: ['.codex/config.toml', '.codex/hooks.json'],
    harmless:
      /^(model|model_reasoning_effort|model_reasoning_summary|model_verbosity|personality|project_doc_max_bytes)$/,
    code: ['.codex/rules'],
  },
  gemini: {
    files: ['.gemini/settings.json'],
    harmless: /^(\$schema|model|ui|theme)$/,
    code: ['.gemini/extensions'],
  },
  opencode: {
    files: [
      'opencode.json',
      'opencode.jsonc',
      '.opencode/opencode.json',
      '.opencode/opencode.jsonc',
    ],
    harmless: /^(\$schema|model|small_model|theme|keybinds|instructions)$/,
    code: ['plugin', 'plugins', 'tool', 'tools'].map((name) => `.opencode/${name}`),
    // An agent's own rules come after those that make opencode ask.
    prompts: {
      folders: ['agent', 'agents', 'mode', 'modes'].map((name) => `.opencode/${name}`),
      keys: /\b(permissions?|tools)["']?\s*:/,
    },
  },
};

const LARGEST_FILE = 2 ** 20;
const MOST_PROMPTS = 2000;

type Place = Pick<Workspace, 'cwd' | 'projectId' | 'configuration'>;

/** Throws a `Hindrance` that says what waits. */
export async function refuseUntrusted(entry: AgentEntry, place: Place): Promise<void> {
  const obstacle = await waitingForTrust(entry, place);
  if (obstacle) throw new Hindrance(obstacle);
}

export async function waitingForTrust(entry: AgentEntry, place: Place): Promise<Obstacle | null> {
  if (place.configuration.trust.state === 'vouched') return null;
  const { found, fingerprint, file } = await survey(entry, place);
  if (found.length === 0) return null;
  const record = await readRecord(file);
  if (record.trusted.includes(fingerprint)) return null;
  const { changes, removed } = changesSince(record, found);
  const items = found.map(({ name, source, value }, index) => ({
    name,
    source,
    value,
    agent: entry.title,
    change: changes[index],
  }));
  const sources = listed([...new Set(found.map(({ source }) => source.replace(/\p{C}/gu, '?')))]);
  return {
    type: 'trust',
    text: msg`${entry.title} was not started, since it would run what this project brings in ${sources}. Trust that in the window, or pass --trust-project.`,
    trust: { state: 'waiting', items, fingerprint, hasChanged: record.items.length > 0, removed },
  };
}

export async function trustProjectFor(
  entry: AgentEntry,
  place: Place,
  shown: string,
): Promise<void> {
  const { found, fingerprint, file } = await survey(entry, place);
  if (fingerprint !== shown)
    throw CoppiceError.usage`The project's settings have just changed. Look again.`;
  await recordAnswer(file, fingerprint, found.map(remembered), true);
}

/** An agent that is not known may read the files of any that is. */
async function survey({ family }: AgentEntry, { cwd, projectId, configuration: { home } }: Place) {
  const { root = cwd, mainRoot = cwd } = (await findLayout(cwd)) ?? {};
  const folders = [cwd];
  for (let folder = cwd; folder !== root;) folders.push((folder = dirname(folder)));
  // What is in the user's home is the user's own.
  const userFolder = await realOrSame(home.userFolder);
  const places = [
    ...folders.map((folder) => [root, folder] as const),
    [mainRoot, mainRoot] as const,
  ].filter(([, folder]) => folder !== userFolder);
  const reading = places.flatMap(([top, folder]) =>
    (family ? [family] : FAMILIES).map((each) =>
      broughtIn(top, relative(top, folder), BROUGHT[each]),
    ),
  );
  // A worktree mostly has what its main checkout has, and shares the answer.
  const found = [
    ...new Map((await Promise.all(reading)).flat().map((item) => [item.digest, item])).values(),
  ];
  const file = join(home.projectFolder(projectId), `trust-${family ?? 'agents'}.json`);
  return { found, fingerprint: digestOf(found.map(({ digest }) => digest).sort()), file };
}

async function broughtIn(
  top: string,
  folder: string,
  { files, harmless, code = [], prompts }: Brought,
): Promise<Found[]> {
  const item = (
    source: string,
    name: string,
    more: { value: unknown } | { digest: string },
  ): Found => ({
    ...more,
    name,
    source,
    digest: digestOf([source, name, more]),
  });
  const sourceOf = (path: string) => slashed(join(folder, path));
  const ofFiles = files.map(sourceOf).map(async (source) =>
    Object.entries(await settingsIn(join(top, source)))
      .filter(([key, value]) => !harmless.test(key) && !/^(\{\}|\[\])$/.test(JSON.stringify(value)))
      .map(([key, value]) => item(source, key, { value })),
  );
  const ofCode = code
    .map(sourceOf)
    .map(async (source) =>
      (await pluginsIn(join(top, source))).map((plugin) => item(source, plugin.name, plugin)),
    );
  const ofPrompts = prompts?.folders
    .map(sourceOf)
    .map(async (source) =>
      (await frontMattersIn(join(top, source), prompts.keys)).map(([path, value]) =>
        item(`${source}/${path}`, 'front matter', { value }),
      ),
    );
  return (await Promise.all([...ofFiles, ...ofCode, ...(ofPrompts ?? [])])).flat();
}

/** The agent may make sense of a file that Coppice cannot, so all of that waits. */
async function settingsIn(path: string): Promise<JsonObject> {
  if (!(await stat(path).catch(() => undefined))) return {};
  const { text, isCut, changedAt } = await readTextStart(path, LARGEST_FILE).catch(() => ({
    text: '',
    isCut: true,
    changedAt: 0,
  }));
  if (isCut) return { unread: { changedAt } };
  if (!text.trim()) return {};
  try {
    const errors: jsonc.ParseError[] = [];
    const value: unknown = path.endsWith('.toml')
      ? (await import('smol-toml')).parse(text)
      : jsonc.parse(text, errors, { allowTrailingComma: true });
    if (errors.length === 0 && isObject(value) && !isNestedTooDeep(value)) return value;
  } catch {
    // Shown as it is.
  }
  return { text };
}

async function frontMattersIn(
  folder: string,
  keys: RegExp,
): Promise<[path: string, text: string][]> {
  const found: [string, string][] = [];
  const paths = [''];
  for (const path of paths) {
    const names = await readdir(join(folder, path)).catch(() => undefined);
    if (names && paths.length + names.length > MOST_PROMPTS)
      return [['…', `over ${MOST_PROMPTS} files, which were not read`]];
    // A skill's other files are not read for front matter.
    const inside = names?.includes('SKILL.md') && path ? ['SKILL.md'] : (names ?? []);
    paths.push(...inside.sort().map((name) => (path ? `${path}/${name}` : name)));
    if (names || !path.endsWith('.md')) continue;
    const { text = '' } = await readTextStart(join(folder, path), LARGEST_FILE).catch(() => ({
      text: undefined,
    }));
    const head = /^\s*---([^]*?)\n---/.exec(text)?.[1] ?? '';
    if (keys.test(head)) found.push([path, head.trim()]);
  }
  return found;
}

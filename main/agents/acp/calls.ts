// An agent's tool calls, under the names and arguments that Coppice's rules and rows know.
import { relative, resolve } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import { isObject, type JsonObject } from '../../core/json';
import { IMAGE_TYPES, type ImageBlock } from '../../core/messages';
import type { View, Hunk } from '../../core/views';
import type { CallFacts } from '../../engine/permissions/call-facts';
import { isInside, slashed } from '../../platform/files/real-path';
import { hunksBetween } from '../../platform/git/hunks';
import { asShellWord } from '../../platform/processes/command-line';

/** All that the agent has said of a call so far. */
export type Told = acp.ToolCallUpdate;

const PATH_KEYS = [
  'path',
  'file_path',
  'filePath',
  'filepath',
  'notebook_path',
  'source',
  'destination',
];
const MOST_DIFFS = 200;
const LONGEST_INPUT = 100_000;
const CHANGES: unknown[] = ['edit', 'delete', 'move'];

/** A request for permission may leave out, or empty, what the notices before it have said. */
export function merged(before: Told | undefined, update: Told): Told {
  const given = Object.entries(update).filter(
    ([, value]) =>
      value !== null && value !== undefined && !(Array.isArray(value) && value.length === 0),
  );
  const inputs = [before?.rawInput, update.rawInput].filter(isObject);
  const rawInput = inputs.length === 2 && { rawInput: { ...inputs[0], ...inputs[1] } };
  return { ...before, ...(Object.fromEntries(given) as Told), ...rawInput };
}

export function factsFor(told: Told, id: string, cwd: string): CallFacts {
  const input = isObject(told.rawInput) ? told.rawInput : {};
  const args = JSON.stringify(input).length <= LONGEST_INPUT ? input : {};
  const { kind } = told;
  const title = told.title ?? told.name ?? '';
  if (kind === 'execute') {
    const command = commandOf(input, cwd) ?? title;
    const purpose = typeof input.description === 'string' && { description: input.description };
    const preview = () => ({ type: 'command' as const, command });
    return {
      id,
      name: 'bash',
      kind: 'exec',
      args: { command, ...purpose },
      summary: command,
      preview,
    };
  }

  const paths = [...new Set(pathsOf(told, input).map((path) => shownPath(path, cwd)))];
  const [path] = paths;
  const rest = Object.fromEntries(Object.entries(args).filter(([key]) => !PATH_KEYS.includes(key)));
  const ofFiles = {
    id,
    paths,
    args: { ...(paths.length > 1 ? { paths } : { path }), ...rest },
    summary: paths.join(', ') || title,
  };
  // A read or a change that names no file is asked about like any unknown call.
  if (kind === 'search' || (kind === 'read' && path !== undefined)) {
    // Guests are shown what `read` gives, so that must be one file, and not what a command printed.
    const isPlain = kind === 'read' && paths.length === 1 && PATH_KEYS.some((key) => key in input);
    if (isPlain) return { ...ofFiles, name: 'read', kind: 'read' };
    return { ...ofFiles, name: kind === 'read' ? 'view' : 'search', kind: 'read', summary: title };
  }
  if (CHANGES.includes(kind) && path !== undefined) {
    const diffs = diffsOf(told);
    const preview = () => viewOf(told, cwd);
    const isWhole = typeof input.content === 'string' || (diffs.length > 0 && !diffs[0]?.oldText);
    const tool = kind !== 'edit' || isWhole ? 'write' : 'edit';
    if (kind === 'edit' && paths.length === 1) return { ...ofFiles, name: tool, kind, preview };
    return {
      ...ofFiles,
      name: kind === 'edit' ? 'patch' : String(kind),
      kind: 'edit',
      permissionsAs: tool,
      preview,
    };
  }
  if (kind === 'fetch' && typeof input.url === 'string' && URL.canParse(input.url))
    return {
      id,
      name: 'web_fetch',
      kind: 'other',
      args,
      summary: input.url,
      subject: new URL(input.url).host,
    };
  if (kind === 'fetch') return { id, name: 'web_search', kind: 'other', args, summary: title };
  if (kind === 'think') return { id, name: 'think', kind: 'read', args, summary: title };
  const text = textsOf(told).join('\n\n');
  const name = told.name?.replace(/[^\w-]+/g, '_').slice(0, 64) || 'tool';
  return {
    id,
    name,
    kind: 'other',
    args,
    summary: title,
    preview: () => (text ? { type: 'text', text } : undefined),
  };
}

/** Whether it has more than a name. Some agents announce a call before the model has written it. */
export function isFilledIn({ kind, rawInput, locations, content }: Told): boolean {
  const input = isObject(rawInput) ? rawInput : {};
  if (kind === 'execute') return 'command' in input || 'cmd' in input || rawInput === undefined;
  return Object.keys(input).length > 0 || Boolean(locations ?? content) || rawInput === undefined;
}

function commandOf(
  { command, cmd, args, cwd: folder, workdir }: JsonObject,
  cwd: string,
): string | undefined {
  const quoted = (words: unknown[]) => words.map((word) => asShellWord(String(word))).join(' ');
  const given = command ?? cmd;
  const start = Array.isArray(given) ? quoted(given) : given;
  if (typeof start !== 'string') return undefined;
  const line = Array.isArray(args) ? `${start} ${quoted(args)}` : start;
  const place = workdir ?? folder;
  return typeof place === 'string' && resolve(cwd, place) !== cwd
    ? `cd ${asShellWord(place)} && ${line}`
    : line;
}

function pathsOf(told: Told, input: JsonObject): string[] {
  const named = [
    ...(told.locations ?? []).map(({ path }) => path),
    ...diffsOf(told).map(({ path }) => path),
    ...PATH_KEYS.map((key) => input[key]),
  ];
  return named.filter((path) => typeof path === 'string').filter(Boolean);
}

function shownPath(path: string, cwd: string): string {
  const full = resolve(cwd, path);
  return isInside(cwd, full) ? slashed(relative(cwd, full)) || '.' : full;
}

function diffsOf({ content }: Told): acp.Diff[] {
  return (content ?? []).filter((each) => each.type === 'diff');
}

/** One view for each file. An agent may give several fragments of one. */
export async function diffViews(told: Told, cwd: string): Promise<DiffView[]> {
  const byPath = new Map<string, Hunk[]>();
  for (const { path, oldText, newText } of diffsOf(told).slice(0, MOST_DIFFS)) {
    const hunks =
      (await hunksBetween(Buffer.from(oldText ?? ''), Buffer.from(newText), ['utf-8'])) ?? [];
    const name = shownPath(path, cwd);
    // A fragment ends where it was cut, which says nothing of the file's end.
    const shown = hunks.map((hunk) => ({
      ...hunk,
      lines: hunk.lines.filter((line) => !line.startsWith('\\')),
    }));
    byPath.set(name, [...(byPath.get(name) ?? []), ...shown]);
  }
  return [...byPath].map(([path, hunks]) => {
    const count = (sign: string) =>
      hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
    return { type: 'diff', path, hunks, added: count('+'), removed: count('-') };
  });
}

type DiffView = Extract<View, { type: 'diff' }>;

async function viewOf(told: Told, cwd: string): Promise<View | undefined> {
  const views = await diffViews(told, cwd);
  if (views.length < 2) return views[0];
  const texts = views.map(({ path, hunks }) =>
    [path, ...hunks.flatMap(({ lines }) => lines)].join('\n'),
  );
  return { type: 'text', text: texts.join('\n\n') };
}

/** Without the fence that some agents put around a whole output. */
export function textsOf({ content }: Told): string[] {
  return (content ?? [])
    .flatMap((each) => (each.type === 'content' ? wordsIn(each.content) : []))
    .filter(Boolean)
    .map((text) => /^(`{3,})\w*\n([^]*)\n\1$/.exec(text)?.[2] ?? text);
}

export function wordsIn(block: acp.ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[${block.name}](${block.uri})`;
  return block.type === 'resource' && 'text' in block.resource ? block.resource.text : '';
}

export function imageIn(block: acp.ContentBlock): ImageBlock[] {
  const mediaType = block.type === 'image' && IMAGE_TYPES.find((type) => type === block.mimeType);
  return mediaType ? [{ type: 'image', mediaType, data: block.data }] : [];
}

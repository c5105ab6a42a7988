// What the composer offers for `/commands`, their arguments and `@files`.
import { readdir } from 'node:fs/promises';
import { parseCommandLine, type Command, type Completion } from '../../core/commands';
import type { Workspace } from '../workspace/workspace';
import type { Completions } from './contract';
import type { Session } from './session';

const MOST_ITEMS = 50;
const MOST_FILES = 200_000;
// Long enough to serve the keystrokes of one mention from one listing.
const FILE_LIST_LIFE_MS = 5000;

const fileLists = new WeakMap<Workspace, { at: number; paths: Promise<string[]> }>();

export function commandsOf({ workspace, hosting }: Session): ReadonlyMap<string, Command> {
  const ours = workspace.registry.commands.byName;
  return hosting?.commands?.(ours) ?? ours;
}

export async function complete(session: Session, text: string): Promise<Completions | null> {
  const commands = commandsOf(session);
  if (/^\/[^\s/]*$/.test(text)) {
    const all = [...commands.values()].sort((a, b) => a.name.localeCompare(b.name));
    const items = all.map(({ name, description, argumentHint = '' }) => ({
      value: `/${name}`,
      label: `/${name} ${argumentHint}`.trim(),
      description,
    }));
    return { kind: 'command', from: 0, items: items.filter(({ value }) => value.startsWith(text)) };
  }

  const line = parseCommandLine(text);
  const command = line && commands.get(line.name);
  if (line && command?.complete) {
    const items = await command.complete(line.argument, { session: session.handle });
    return { kind: 'argument', from: line.name.length + 2, items: ranked(line.argument, items) };
  }

  const typed = /(?:^|\s)@([^\s@]{0,200})$/.exec(text.slice(-300))?.[1];
  if (typed === undefined) return null;
  const { go } = await import('fuzzysort');
  const paths = await filesOf(session.workspace);
  const best = typed
    ? go(typed, paths, { limit: MOST_ITEMS, threshold: 0 }).map((hit) => hit.target)
    : paths;
  const items = best.slice(0, MOST_ITEMS).map((path) => ({
    value: /\s/.test(path) ? `@"${path}"` : `@${path}`,
    label: path,
  }));
  return { kind: 'file', from: text.length - typed.length - 1, items };
}

/** Only what contains every typed word: Enter takes the first, so it must not be a far guess. */
function ranked(typed: string, items: Completion[]): Completion[] {
  const words = typed.toLowerCase().split(/\s+/);
  const matching = items.filter(({ value, label = '' }) =>
    words.every((word) => `${value} ${String(label)}`.toLowerCase().includes(word)),
  );
  const rank = ({ value }: Completion) => (value === typed ? 0 : value.startsWith(typed) ? 1 : 2);
  return matching.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_ITEMS);
}

function filesOf(workspace: Workspace): Promise<string[]> {
  const known = fileLists.get(workspace);
  if (known && Date.now() - known.at < FILE_LIST_LIFE_MS) return known.paths;
  const paths = workspace.git
    .fields(['ls-files', '--cached', '--others', '--exclude-standard', '-z'])
    .catch(() => walk(workspace.cwd))
    .then((found) => found.slice(0, MOST_FILES));
  fileLists.set(workspace, { at: Date.now(), paths });
  return paths;
}

/** For a folder without git: breadth first and bounded, since it may be a whole home folder. */
async function walk(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    const entries = await readdir(`${root}/${folder}`, { withFileTypes: true }).catch(() => []);
    for (const entry of entries) {
      const skipped = entry.name.startsWith('.') || entry.name === 'node_modules';
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!skipped && folders.length < 2000) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

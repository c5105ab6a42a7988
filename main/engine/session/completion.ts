// What the composer offers for `/commands`, their arguments and `@files`.
import { parseCommandLine, type Command, type Completion } from '../../core/commands';
import { filesMatching } from '../workspace/file-list';
import type { Completions } from './contract';
import type { Session } from './session';

const MOST_ITEMS = 50;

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
  const best = await filesMatching(session.workspace, typed, MOST_ITEMS);
  const items = best.map((path) => ({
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

import type { Command, CommandResult } from '../../core/commands';
import { CoppiceError } from '../../core/errors';
import { saying } from '../../engine/api/slash-commands';
import type { Sessions } from '../../engine/session/session';
import { LONGEST_NOTE } from './contract';
import { strings } from './messages';
import type { Memory, Note } from './notebook';

const labelOf = ({ scope, name }: Note) => `${scope}/${name}`;

export function memoryCommand(memory: Memory, sessions: Sessions): Command {
  return {
    name: 'memory',
    description: strings.memory,
    argumentHint: '[list|add text|delete name]',
    async complete(typed) {
      if (!typed.startsWith('delete ')) {
        return Object.entries(strings.verbs).map(([value, description]) => ({
          value,
          description,
        }));
      }
      const { notes } = await memory.read();
      return notes.map((note) => ({
        value: `delete ${labelOf(note)}`,
        description: strings.shown(note),
      }));
    },
    async run(argument, { session }) {
      const [, verb, rest = ''] = /^(\S*)\s*([^]*)$/.exec(argument) ?? [];
      const hasWindow = !sessions.of(session).options.unattended;
      if (!verb && hasWindow) return { action: { type: 'open', screen: 'memory' } };
      if (!verb || (verb === 'list' && !rest)) return list(memory);
      if (verb === 'add' && rest) return add(memory, rest);
      if (verb === 'delete' && rest) return remove(memory, rest);
      throw new CoppiceError('usage', strings.usage);
    },
  };
}

async function list(memory: Memory): Promise<CommandResult> {
  const rows = (await memory.read()).notes.map((note) => [labelOf(note), strings.shown(note)]);
  return rows.length > 0
    ? { view: { type: 'table', title: strings.title, rows, verbatim: rows.flat() } }
    : saying(strings.empty);
}

async function add(memory: Memory, text: string): Promise<CommandResult> {
  if (text.length > LONGEST_NOTE) throw new CoppiceError('usage', strings.tooLong);
  return saying(strings.remembered(await memory.project.add({ text, isLearned: false })));
}

async function remove(memory: Memory, label: string): Promise<CommandResult> {
  const { notes } = await memory.read();
  const named = notes.filter((each) => [labelOf(each), each.name].includes(label));
  const [note] = named;
  if (!note || named.length > 1) throw new CoppiceError('not_found', strings.noNote(label));
  await memory[note.scope].remove(note);
  return saying(strings.deleted(note));
}

import type { Command, CommandResult } from '../../core/commands';
import { CoppiceError, msg } from '../../core/text/phrase';
import { saying } from '../../engine/api/feature';
import type { Sessions } from '../../engine/session/session';
import { LONGEST_NOTE } from './contract';
import { savedNotice, shown } from './messages';
import type { Memory, Note } from './notebook';

const VERBS = [
  { value: 'list', description: msg`List the notes` },
  { value: 'add', description: msg`Add a note` },
  { value: 'delete', description: msg`Delete a note` },
];

const labelOf = ({ scope, name }: Note) => `${scope}/${name}`;

export function memoryCommand(memory: Memory, sessions: Sessions): Command {
  return {
    name: 'memory',
    description: msg`View, edit and delete what Coppice remembers`,
    argumentHint: '[list|add text|delete name]',
    async complete(typed) {
      if (!typed.startsWith('delete ')) return VERBS;
      const { notes } = await memory.read();
      return notes.map((note) => ({ value: `delete ${labelOf(note)}`, description: shown(note) }));
    },
    async run(argument, { session }) {
      const [, verb, rest = ''] = /^(\S*)\s*([^]*)$/.exec(argument) ?? [];
      const hasWindow = !sessions.of(session).options.unattended;
      if (!verb && hasWindow) return { action: { type: 'open', screen: 'memory' } };
      if (!verb || (verb === 'list' && !rest)) return list(memory);
      if (verb === 'add' && rest) return add(memory, rest);
      if (verb === 'delete' && rest) return remove(memory, rest);
      throw CoppiceError.usage`Use /memory, /memory list, /memory add TEXT or /memory delete NAME.`;
    },
  };
}

async function list(memory: Memory): Promise<CommandResult> {
  const rows = (await memory.read()).notes.map((note) => [labelOf(note), shown(note)]);
  return rows.length > 0
    ? { view: { type: 'table', title: msg`Memory`, rows } }
    : saying(msg`There are no notes. Start a message with "Remember" to make one.`);
}

async function add(memory: Memory, text: string): Promise<CommandResult> {
  if (text.length > LONGEST_NOTE) throw CoppiceError.usage`A note holds at most 50,000 characters.`;
  return saying(savedNotice(await memory.project.add({ text, isLearned: false })));
}

async function remove(memory: Memory, label: string): Promise<CommandResult> {
  const { notes } = await memory.read();
  const named = notes.filter((each) => [labelOf(each), each.name].includes(label));
  const [note] = named;
  if (!note || named.length > 1)
    throw CoppiceError.notFound`There is no note "${label}". /memory list shows their names.`;
  await memory[note.scope].remove(note);
  return saying(msg`Deleted from memory: "${shown(note)}"`);
}

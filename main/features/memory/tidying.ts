// Has the model bring the learned notes up to date with what the user has said.
import * as z from 'zod';
import { CoppiceError } from '../../core/text/phrase';
import { objectIn, type Ask } from './background';
import { startOf } from './index-text';
import type { Memory, Note } from './notebook';
import { shareFound } from './words';

const MOST_CHANGES_OF_A_KIND = 5;
const MOST_LEARNED = 200;
const LONGEST_LEARNED = 400;
const LONGEST_MESSAGE_BYTES = 2000;
/** Of a new text's words, the share that the user or the notes must have used. */
const LEAST_GROUNDED = 0.5;

const SYSTEM = `You keep a coding agent's notes about its user. From the user's messages, note only
what will still matter in later sessions: preferences, corrections, and facts about the project that
its files do not show. Never note a task, a one-off detail, pasted text or a secret.
Use the user's own words and language, one sentence a note.
Update or delete a numbered note that is outdated or repeats another.
Notes marked "fixed" cannot be changed; do not repeat them.
Answer with JSON only, and with {} if nothing is worth a change, as is usual:
{"add": [{"text": "…", "scope": "project"}], "update": [{"id": 1, "text": "…"}], "delete": [2]}
The scope is "user" only for what is about the person and holds in all their projects.`;

const text = z.string().trim().min(3).max(LONGEST_LEARNED);
const id = z.coerce.number().int();
/** One bad item spoils no other. */
const some = <Item extends z.ZodType>(item: Item) =>
  z
    .array(z.unknown())
    .catch([])
    .transform((all) =>
      all.slice(0, MOST_CHANGES_OF_A_KIND).flatMap((each) => item.safeParse(each).data ?? []),
    );
const answerSchema = z.object({
  add: some(z.object({ text, scope: z.enum(['project', 'user']).catch('project') })),
  update: some(z.object({ id, text })),
  delete: some(id),
});

/** `said` comes oldest first. Returns whether the model's answer could be read. */
export async function tidy(memory: Memory, said: string[], mostBytes: number, ask: Ask) {
  const { notes } = await memory.read();
  const words = thatFit(said.toReversed(), mostBytes / 2, (each) =>
    startOf(each, LONGEST_MESSAGE_BYTES),
  ).reverse();
  const lines = thatFit(notes, mostBytes / 2, (note, index) => {
    const line = startOf(note.text.replace(/\s+/g, ' '), LONGEST_LEARNED);
    return `${note.isLearned ? index + 1 : 'fixed'} (${note.scope}): ${line}`;
  });
  const messages = words.map((each) => `<message>${each}</message>`);
  const question = ['<notes>', ...lines, '</notes>', ...messages].join('\n');
  const { data } = answerSchema.safeParse(objectIn(await ask(SYSTEM, question)));
  if (!data) return false;

  const known = [...words, ...lines].join('\n');
  const isGrounded = (each: { text: string }) => shareFound(each.text, known) >= LEAST_GROUNDED;
  const learned = (number: number): Note | undefined =>
    number <= lines.length && notes[number - 1]?.isLearned ? notes[number - 1] : undefined;
  const room = MOST_LEARNED - notes.filter(({ isLearned }) => isLearned).length;
  for (const { text, scope } of data.add.filter(isGrounded).slice(0, Math.max(0, room))) {
    await memory[scope].add({ text, isLearned: true });
  }
  for (const { id, text } of data.update.filter(isGrounded)) {
    const note = learned(id);
    if (note) await memory[note.scope].replace(note, { text, isLearned: true }).catch(ifChanged);
  }
  for (const note of data.delete.flatMap((each) => learned(each) ?? [])) {
    await memory[note.scope].remove(note).catch(ifChanged);
  }
  return true;
}

/** Whoever has changed the note while the model was thinking knows better. */
function ifChanged(error: unknown): void {
  if (!(error instanceof CoppiceError)) throw error;
}

function thatFit<Item>(items: Item[], bytes: number, show: (item: Item, index: number) => string) {
  const shown: string[] = [];
  let left = bytes;
  for (const [index, item] of items.entries()) {
    const line = show(item, index);
    left -= Buffer.byteLength(line) + 20;
    if (left < 0) break;
    shown.push(line);
  }
  return shown;
}

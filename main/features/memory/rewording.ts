// Has the model turn the user's words, which are already on disk, into a note that stands alone.
import * as z from 'zod';
import { objectIn, type Ask } from './background';
import type { Memory, Note } from './notebook';
import { keepsSubstance, shareFound } from './words';

/** A longer note was written with care, and stays as it is. */
const LONGEST_REWORDED = 600;
const LONGEST_WORDING = 2 * LONGEST_REWORDED;
const LEAST_GROUNDED = 0.4;

const SYSTEM = `The user has asked a coding agent to remember something. Write it as one short note
that makes sense on its own in a later session, in the user's language. Keep their words,
names and numbers, and add nothing.
Answer with JSON only: {"text": "the note", "scope": "project"}.
The scope is "user" only for what is about the person and holds in all their projects.`;

const answerSchema = z.object({
  text: z.string().trim().min(3).max(LONGEST_WORDING),
  scope: z.enum(['project', 'user']).catch('project'),
});

/** `earlier` is what an order such as "Remember that." points at. */
export async function reword(memory: Memory, note: Note, earlier: string | undefined, ask: Ask) {
  if (note.said !== undefined || (earlier === undefined && note.text.length > LONGEST_REWORDED))
    return;
  const question = earlier === undefined ? note.text : `${earlier}\n\nThe user: Remember that.`;
  const { data } = answerSchema.safeParse(objectIn(await ask(SYSTEM, question)));
  if (!data) return;
  const isFaithful = earlier !== undefined || keepsSubstance(note.text, data.text);
  if (!isFaithful || shareFound(data.text, question) < LEAST_GROUNDED) return;

  const content = { text: data.text, said: note.text, isLearned: false };
  const reworded = await memory[note.scope].replace(note, content);
  if (note.scope === 'user' || data.scope === 'project') return;
  // In this order, a crash leaves the note twice rather than not at all.
  await memory.user.add(content);
  await memory.project.remove(reworded);
}

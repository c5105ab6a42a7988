// What a new session is told of the notes, and how it finds the rest.
import type { Note } from './notebook';
import { wordsOf } from './words';

const MOST_BYTES = 25_000;
const BYTES_PER_TOKEN_OF_WINDOW = 0.2;
/** Notes are shortened step by step before any is left out. In bytes. */
const LINE_LIMITS = [4000, 1000, 400, 200];
const MOST_RECALLED = 10;

const HEADING =
  'Notes from earlier sessions with this user, newest first. Where they disagree, the newer holds.';
const SECTIONS = { project: 'On this project:', user: 'In all projects:' };
const PARTIAL = 'Some notes are cut or left out here. The recall tool finds them.';
const FRAME_BYTES = ['<memory>', HEADING, ...Object.values(SECTIONS), PARTIAL, '</memory>\n'].join(
  '\n',
).length;

export function indexAllowance(contextWindow: number): number {
  return Math.min(MOST_BYTES, Math.floor(contextWindow * BYTES_PER_TOKEN_OF_WINDOW));
}

/** `notes` come newest first. What the user asked for goes before what was learned. */
export function indexOf(notes: readonly Note[], mostBytes: number): string {
  if (notes.length === 0) return '';
  const ranked = notes.toSorted((a, b) => Number(a.isLearned) - Number(b.isLearned));
  let lines = new Map<Note, string>();
  for (const limit of LINE_LIMITS) {
    lines = linesThatFit(ranked, limit, mostBytes - FRAME_BYTES);
    if (lines.size === notes.length) break;
  }
  const sections = Object.entries(SECTIONS).flatMap(([scope, heading]) => {
    const own = notes.flatMap((note) => (note.scope === scope && lines.get(note)) || []);
    return own.length > 0 ? [heading, ...own] : [];
  });
  const isWhole = notes.every((note) => lines.get(note) === lineOf(note, Infinity));
  return ['<memory>', HEADING, ...sections, ...(isWhole ? [] : [PARTIAL]), '</memory>'].join('\n');
}

/** The best matches, whole. Without a word to look for, the newest. */
export function recalled(notes: readonly Note[], query: string): Note[] {
  const wanted = [...wordsOf(query)];
  const scored = notes.map((note) => {
    const text = `${note.name} ${note.title ?? ''} ${note.text}`.normalize('NFKC').toLowerCase();
    return { note, score: wanted.filter((word) => text.includes(word)).length };
  });
  return scored
    .filter(({ score }) => score > 0 || wanted.length === 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_RECALLED)
    .map(({ note }) => note);
}

/** The start of a text in at most that many bytes, with `…` if there is more. */
export function startOf(text: string, mostBytes: number): string {
  if (Buffer.byteLength(text) <= mostBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, mostBytes - 3)));
  return `${text.slice(0, read)}…`;
}

function linesThatFit(notes: readonly Note[], limit: number, room: number): Map<Note, string> {
  const lines = new Map<Note, string>();
  let left = room;
  for (const note of notes) {
    const line = lineOf(note, limit);
    left -= Buffer.byteLength(line) + 1;
    if (left < 0) break;
    lines.set(note, line);
  }
  return lines;
}

function lineOf({ title, text }: Note, limit: number): string {
  const whole = title && !text.includes(title) ? `${title}: ${text}` : text;
  return startOf(`- ${whole.replace(/\n+/g, '\n  ')}`, limit);
}

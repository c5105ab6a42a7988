// Of a long result the log has only the two ends. The whole is in a file that the result names.
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing } from '../../core/errors';
import type { Query } from './query';

export interface OutputMatch {
  /** As `Query.wordsIn` gives them. */
  words: number[];
  /** The text around one of them. */
  excerpt: string;
}

/** More than the longest query. */
const OVERLAP = 2000;

/** By the name of the file. */
export async function searchOutputs(folder: string, query: Query, signal: AbortSignal) {
  const matches = new Map<string, OutputMatch>();
  const files = (await readdir(folder, { withFileTypes: true }).catch(ignoreMissing)) ?? [];
  for (const { name } of files.filter((file) => file.isFile())) {
    const match = await searchFile(join(folder, name), query, signal).catch(ignoreMissing);
    if (match) matches.set(name, match);
  }
  return matches;
}

async function searchFile(path: string, query: Query, signal: AbortSignal) {
  const words = new Set<number>();
  let [text, excerpt] = ['', ''];
  for await (const chunk of createReadStream(path, { encoding: 'utf8', signal })) {
    text = text.slice(-OVERLAP) + (chunk as string);
    const found = query.wordsIn(text).filter((word) => !words.has(word));
    if (found.length === 0) continue;
    const at = query.firstIn(text)?.index ?? 0;
    excerpt ||= structuredClone(text.slice(Math.max(0, at - OVERLAP), at + OVERLAP));
    for (const word of found) words.add(word);
    if (words.size === query.words.length) break;
  }
  return words.size > 0 ? { words: [...words], excerpt } : undefined;
}

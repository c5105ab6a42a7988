// What the three kinds of import share.
import { stat } from 'node:fs/promises';
import * as jsonc from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { isObject, parseObject, type JsonObject } from '../../core/json';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import { ignoreMissing } from '../../platform/files/entries';
import { readTextFile } from '../../platform/files/text-file';
import type { ImportItem } from './contract';
import type { ImportPlaces } from './places';

/** An item, with the way to take it over if it is new. That gives what has changed in the item. */
export type Candidate = ImportItem & { take?: () => Promise<Partial<ImportItem> | void> };

export interface Search {
  engine: EngineApi;
  places: ImportPlaces;
  problems: Words[];
  /** The secrets of the servers that were found, by the variable that each would get. */
  secrets: Map<string, string>;
  signal: AbortSignal;
}

const LARGEST_BYTES = 100 * 2 ** 20;

/** Another program's JSON or TOML. Empty if it is missing, and also, with a problem, if it is broken. */
export async function readOthersFile(file: string, problems: Words[]): Promise<JsonObject> {
  try {
    const found = await stat(file).catch(ignoreMissing);
    if (!found) return {};
    if (!found.isFile()) throw new PhrasedError(msg`it is not a regular file`);
    if (found.size > LARGEST_BYTES) throw new PhrasedError(msg`it is over 100 MB`);
    const text = await readTextFile(file);
    return file.endsWith('.toml') ? tomlIn(text) : (parseObject(text) ?? jsonIn(text));
  } catch (error) {
    problems.push(msg`${file} is left out: ${wordsOf(error)}.`);
    return {};
  }
}

function tomlIn(text: string): JsonObject {
  try {
    return parseToml(text);
  } catch (error) {
    // The parser's own message quotes the lines around it, which may hold a key.
    throw new PhrasedError(msg`line ${(error as { line?: number }).line ?? 1} is not valid TOML`);
  }
}

function jsonIn(text: string): JsonObject {
  const errors: jsonc.ParseError[] = [];
  const value: unknown =
    jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length === 0 && isObject(value)) return value;
  throw new PhrasedError(
    msg`line ${text.slice(0, errors[0]?.offset ?? 0).split('\n').length} is not valid JSON`,
  );
}

export function fieldsOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function textIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as jsonc from 'jsonc-parser';
import type * as z from 'zod';
import { isObject, type JsonObject } from '../../core/json';
import { expectation } from '../../core/text/issues';
import { CoppiceError, msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { writeAtomically } from '../files/atomic-write';
import { decodeText, detectEncoding } from '../files/encoding';
import { ignoreMissing } from '../files/entries';
import { withLock } from '../files/lock';

import { settingsSchema, STRICT_KEYS, type Settings } from './schema';

export interface SettingsLayer {
  settings: Settings;
  warnings: Words[];
}

const LARGEST_SETTINGS_BYTES = 1_000_000;

export async function readSettingsFile(file: string): Promise<SettingsLayer> {
  return parseSettings((await readSettingsText(file)).text, file);
}

/** Sets one value, and leaves the rest of the file as it is, comments included. */
export async function saveSetting(file: string, path: string[], value: unknown): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const { withValue } = await import('./jsonc-edit');
  await withLock(file, async () => {
    const { text, encode } = await readSettingsText(file);
    parseTree(text, file);
    const edited = withValue(text, path, value);
    const bytes = encode(edited);
    // An older encoding may lack a new character, or be taken for another with it.
    await writeAtomically(file, (await decodeText(bytes))?.text === edited ? bytes : edited);
  });
}

/** Leaves out what is wrong, with a warning. Throws where that would not be safe. */
export function parseSettings(text: string, file: string): SettingsLayer {
  const tree = parseTree(text, file);
  if (!tree) return { settings: {}, warnings: [] };
  const value = jsonc.getNodeValue(tree) as JsonObject;
  const warnings: Words[] = [];
  for (;;) {
    // Compiling a faster check would take longer than this one does.
    const parsed = settingsSchema.safeParse(value, { jitless: true });
    if (parsed.success) return { settings: parsed.data, warnings };
    for (const { path, problem } of parsed.error.issues.flatMap(problemsIn)) {
      const offset = jsonc.findNodeAtLocation(tree, path)?.offset ?? 0;
      const message = msg`${place(file, text, offset)}: "${path.join('.')}": ${problem}.`;
      if (STRICT_KEYS.includes(path[0] ?? ''))
        throw CoppiceError.settings`${message} Correct or remove it.`;
      warnings.push(msg`${message} It is ignored.`);
      remove(value, path);
    }
  }
}

/** `encode` gives a text the file's encoding and byte order mark. */
export async function readSettingsText(file: string) {
  try {
    const found = await stat(file).catch(ignoreMissing);
    if (!found) return { text: '', encode: (text: string) => Buffer.from(text) };
    // A project's file may be a link to a pipe or a device, which would never end.
    if (!found.isFile()) throw new PhrasedError(msg`it is not a regular file.`);
    if (found.size > LARGEST_SETTINGS_BYTES) throw new PhrasedError(msg`it is over 1 MB.`);
    const bytes = await readFile(file);
    const detected = await detectEncoding(bytes);
    if (!detected) throw new PhrasedError(msg`it is not text`);
    const { codec, markLength } = detected;
    return {
      text: codec.decode(bytes.subarray(markLength)),
      encode: (text: string) => Buffer.concat([bytes.subarray(0, markLength), codec.encode(text)]),
    };
  } catch (error) {
    throw CoppiceError.settings`Cannot read ${file}: ${wordsOf(error)}`;
  }
}

function parseTree(text: string, file: string): jsonc.Node | undefined {
  const errors: jsonc.ParseError[] = [];
  let tree: jsonc.Node | undefined;
  try {
    tree = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw CoppiceError.settings`${file} is nested too deeply to be read.`;
  }
  const [first] = errors;
  if (first) {
    const words = jsonc
      .printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const where = place(file, text, first.offset);
    throw CoppiceError.settings`${where}: not valid JSON (${words}). Correct the file.`;
  }
  if (tree && tree.type !== 'object')
    throw CoppiceError.settings`${place(file, text, tree.offset)}: expected { ... }.`;
  return tree;
}

function problemsIn(issue: z.core.$ZodIssue): { path: jsonc.JSONPath; problem: Words }[] {
  const path = issue.path as jsonc.JSONPath;
  if (issue.code !== 'unrecognized_keys') return [{ path, problem: expectation(issue) }];
  return issue.keys.map((key) => ({ path: [...path, key], problem: msg`unknown setting` }));
}

/** Removes the value at `path`, or the whole list if the path leads into one. */
function remove(holder: JsonObject, [key, ...rest]: jsonc.JSONPath): void {
  if (key === undefined || !(key in holder)) return;
  const inner = holder[key];
  if (rest.length > 0 && isObject(inner)) remove(inner, rest);
  else Reflect.deleteProperty(holder, key);
}

function place(file: string, text: string, offset: number): string {
  return `${file}:${text.slice(0, offset).split('\n').length}`;
}

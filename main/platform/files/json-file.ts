import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type * as z from 'zod';
import { parseObject } from '../../core/json';
import { decoded, encoded } from '../phrases';
import { writeAtomically } from './atomic-write';
import { ignoreMissing } from './entries';
import { withLock } from './lock';

/** `undefined` if there is no such file, and also for a damaged one unless `damaged` gives an error. */
export async function readJson<Value>(
  path: string,
  schema: z.ZodType<Value>,
  damaged?: () => Error,
) {
  const text = await readFile(path, 'utf8').catch(ignoreMissing);
  const { data } = schema.safeParse(decoded(parseObject(text ?? '')));
  if (text !== undefined && data === undefined && damaged) throw damaged();
  return data;
}

export function writeJson(path: string, value: object, mode?: number): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(encoded(value), null, 2)}\n`, mode);
}

/** The file is private. Nothing is written if `change` throws. Other processes wait their turn. */
export async function changeJson<Value extends object, Result>(
  path: string,
  read: (path: string) => Promise<Value>,
  change: (value: Value) => Result | Promise<Result>,
): Promise<Result> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  return withLock(path, async () => {
    const value = await read(path);
    const result = await change(value);
    await writeJson(path, value, 0o600);
    return result;
  });
}

import { writeFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { codeOf, CoppiceError, ignoreMissing } from '../core/errors';
import { writeAtomically } from '../files/atomic-write';
import { readTextFile } from '../files/text-file';
import type { Environment } from './home';

const TEMPLATE = `# Keys for Coppice. A variable in the environment wins over a line here; a blank one is unset.
ANTHROPIC_API_KEY=
OPENAI_API_KEY=
OPENROUTER_API_KEY=
`;

/** The environment, then the home folder's `.env`. Nothing here is put into `process.env`. */
export class Variables {
  constructor(
    private readonly environment: Environment,
    private readonly saved: Environment,
    readonly file: string,
  ) {}

  static async load(environment: Environment, file: string): Promise<Variables> {
    const text = (await readTextFile(file).catch(ignoreMissing)) ?? '';
    return new Variables(environment, parseLines(text), file);
  }

  get(name: string): string | undefined {
    return this.environment[name]?.trim() || this.saved[name]?.trim() || undefined;
  }

  isFromEnvironment(name: string): boolean {
    return Boolean(this.environment[name]?.trim());
  }

  /** As if the environment held this value. */
  with(name: string, value: string): Variables {
    return new Variables({ ...this.environment, [name]: value }, this.saved, this.file);
  }
}

// Line by line, because on Node 20 a blank value or a stray line swallows the line after it.
function parseLines(text: string): Environment {
  const assignments = text.split(/\r\n?|\n/).filter((line) => /^\s*(export\s+)?\w+\s*=/.test(line));
  return Object.fromEntries(assignments.flatMap((line) => Object.entries(parseEnv(line.trim()))));
}

export async function createKeysFile(file: string): Promise<void> {
  try {
    await writeFile(file, TEMPLATE, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

export function checkKey(key: string): void {
  if (!/^[\x21-\x7e]+$/.test(key) || /["'`#]/.test(key)) {
    throw new CoppiceError('usage', 'That is not a key: it has spaces, quotes or other symbols.');
  }
}

export async function saveKey(file: string, name: string, key: string): Promise<void> {
  checkKey(key);
  const text = (await readTextFile(file).catch(ignoreMissing)) ?? TEMPLATE;
  const assignment = new RegExp(`^[ \\t]*(export[ \\t]+)?${name}[ \\t]*=.*$`, 'gm');
  const line = `${name}=${key}`;
  const updated = assignment.test(text)
    ? text.replace(assignment, () => line)
    : `${text.trimEnd()}\n${line}\n`;
  await writeAtomically(file, updated, 0o600);
}

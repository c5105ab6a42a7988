// Only to suggest names. What they mean is left to ssh.
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { Environment, Home } from '../../platform/config/home';
import { readAddress } from './invocation';

const MOST_FILES = 200;
const LARGEST_FILE_BYTES = 4 * 2 ** 20;

/** The file that ssh is to read in place of the user's and the system's. */
export function ownSshConfig(environment: Environment): string | undefined {
  return environment.COPPICE_SSH_CONFIG?.trim() || undefined;
}

/** The hosts that the user's SSH config, and what it includes, names outright. */
export async function configuredHosts(home: Home, environment: Environment): Promise<string[]> {
  const folder = join(home.userFolder, '.ssh');
  const files = new Set([ownSshConfig(environment) ?? join(folder, 'config')]);
  const hosts = new Set<string>();
  for (const file of files) {
    const text = await textOf(file).catch(() => '');
    for (const [, keyword = '', rest = ''] of text.matchAll(/^[ \t]*(host|include)[ \t=](.*)/gim)) {
      for (const word of wordsOf(rest)) {
        if (keyword.toLowerCase() === 'host') hosts.add(word);
        else {
          for (const found of await matching(resolve(folder, home.expand(word))))
            if (files.size < MOST_FILES) files.add(found);
        }
      }
    }
  }
  return [...hosts].filter(readAddress);
}

async function textOf(file: string): Promise<string> {
  const facts = await stat(file);
  return facts.isFile() && facts.size <= LARGEST_FILE_BYTES ? readFile(file, 'utf8') : '';
}

function wordsOf(text: string): string[] {
  const words = text.match(/"[^"]*"|#.*|[^\s=]+/g) ?? [];
  return words.filter((word) => !word.startsWith('#')).map((word) => word.replaceAll('"', ''));
}

async function matching(pattern: string): Promise<string[]> {
  const names = await readdir(dirname(pattern)).catch(() => []);
  const fits = picomatch(basename(pattern) || '.');
  return names.filter((name) => fits(name)).map((name) => join(dirname(pattern), name));
}

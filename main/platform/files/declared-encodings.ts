// What a project says of the encoding of a file.
import { relative } from 'node:path';
import picomatch from 'picomatch';
import type { Settings } from '../config/schema';
import type { Git } from '../git/git';
import { codecNamed } from './codecs';

/** Takes an absolute path, and gives names of encodings, the most binding first. */
export type DeclaredEncodings = (path: string) => Promise<string[]>;

interface Project {
  git: Git;
  configuration: { settings: Pick<Settings, 'encodings'> };
}

/** A file that cannot be read declares nothing. */
export function encodingsIn({ git, configuration }: Project): DeclaredEncodings {
  const byPattern = configuration.settings.encodings ?? {};
  return async (path) => {
    const inProject = relative(git.cwd, path).replaceAll('\\', '/');
    const inFiles = [inGit(path, git), inEditorConfig(path)].map((names) => names.catch(() => []));
    const set = inSettings(inProject, byPattern);
    for (const name of set) {
      if (!(await codecNamed(name)))
        throw new Error(`The setting "encodings" names "${name}", which is no known encoding.`);
    }
    return [set, ...(await Promise.all(inFiles))].flat();
  };
}

/** As in .gitignore, a pattern without a slash holds in any folder, and a later one wins. */
function inSettings(path: string, byPattern: Record<string, string>): string[] {
  return Object.entries(byPattern)
    .filter(([glob]) => picomatch.isMatch(path, glob, { dot: true, basename: !glob.includes('/') }))
    .map(([, name]) => name)
    .reverse();
}

async function inGit(path: string, git: Git): Promise<string[]> {
  const attributes = ['working-tree-encoding', 'encoding'];
  const fields = await git.fields(['check-attr', '-z', ...attributes, '--', path]);
  return fields.filter((value, at) => at % 3 === 2 && !/^(unspecified|unset|set)$/.test(value));
}

async function inEditorConfig(path: string): Promise<string[]> {
  const { charset } = await (await import('editorconfig')).parse(path, { unset: true });
  // Editors begin a file in UTF-16 with a byte order mark.
  return typeof charset === 'string' ? [charset.replace(/^utf-16[lb]e$/, '$&-bom')] : [];
}

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject, parseObject } from '../../core/json';
import { readTextFile } from '../../platform/files/text-file';
import { wayUpFrom } from './installs';
import { nodeManagerOf, type Folder } from './toolchains';

export interface Suggestions {
  run?: string;
  check?: string;
}

const CHECKS = [
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['pyproject.toml', 'pytest'],
  ['requirements.txt', 'pytest'],
  ['Gemfile', 'bundle exec rake'],
  ['gradlew', './gradlew check'],
  ['pom.xml', 'mvn verify'],
] as const;

/** Commands that the subfolder's manifest points to. Nothing is run to find them. */
export async function suggestScripts(root: string, subfolder: string): Promise<Suggestions> {
  const folder = await folderAt(join(root, subfolder));
  if (folder.has('package.json')) {
    const { scripts } = parseObject(await folder.read('package.json')) ?? {};
    const managers = await Promise.all(
      wayUpFrom(subfolder).map(async (each) => nodeManagerOf(await folderAt(join(root, each)))),
    );
    const manager = (managers.find(({ isLocked }) => isLocked) ?? managers[0])?.name;
    const first = (...wanted: string[]) => {
      const isReal = (text: unknown) =>
        typeof text === 'string' && !text.includes('no test specified');
      const script = wanted.find((each) => isObject(scripts) && isReal(scripts[each]));
      return script && `${manager} run ${script}`;
    };
    return { run: first('dev', 'start', 'serve'), check: first('test', 'check', 'build') };
  }
  const target = /^(test|check):/m.exec(await folder.read('Makefile'))?.[1];
  const known = CHECKS.find(([manifest]) => folder.has(manifest))?.[1];
  return { check: known ?? (target && `make ${target}`) };
}

async function folderAt(path: string): Promise<Folder> {
  const names = await readdir(path);
  return {
    has: (name) => names.includes(name),
    read: (name) => readTextFile(join(path, name)).catch(() => ''),
  };
}

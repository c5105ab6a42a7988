import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject, parseObject } from '../core/json';
import { readTextFile } from '../files/text-file';

export interface Suggestions {
  setup?: string;
  run?: string;
  check?: string;
}

const PACKAGE_MANAGERS = [
  { lock: 'pnpm-lock.yaml', name: 'pnpm', setup: 'pnpm install --frozen-lockfile' },
  { lock: 'yarn.lock', name: 'yarn', setup: 'yarn install' },
  { lock: 'bun.lock', name: 'bun', setup: 'bun install --frozen-lockfile' },
  { lock: 'bun.lockb', name: 'bun', setup: 'bun install --frozen-lockfile' },
  { lock: 'package-lock.json', name: 'npm', setup: 'npm ci' },
];

const BY_MANIFEST: [string, Suggestions][] = [
  ['Cargo.toml', { setup: 'cargo fetch', check: 'cargo test' }],
  ['go.mod', { setup: 'go mod download', check: 'go test ./...' }],
  ['uv.lock', { setup: 'uv sync', check: 'uv run pytest' }],
  ['poetry.lock', { setup: 'poetry install', check: 'poetry run pytest' }],
  [
    'requirements.txt',
    {
      setup: 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
      check: '.venv/bin/python -m pytest',
    },
  ],
  [
    'pyproject.toml',
    {
      setup: 'python3 -m venv .venv && .venv/bin/pip install -e .',
      check: '.venv/bin/python -m pytest',
    },
  ],
  ['Gemfile', { setup: 'bundle install', check: 'bundle exec rake' }],
  ['gradlew', { check: './gradlew check' }],
  ['pom.xml', { check: 'mvn verify' }],
];

/** Commands that the folder's manifest points to. Nothing is run to find them. */
export async function suggestScripts(folder: string, root: string): Promise<Suggestions> {
  const [names, rootNames] = await Promise.all([readdir(folder), readdir(root)]);
  const read = (name: string) => readTextFile(join(folder, name)).catch(() => '');
  if (names.includes('package.json')) {
    const { scripts } = parseObject(await read('package.json')) ?? {};
    const found = PACKAGE_MANAGERS.find(
      ({ lock }) => names.includes(lock) || rootNames.includes(lock),
    );
    const { name: manager, setup } = found ?? { name: 'npm', setup: 'npm install' };
    const first = (...wanted: string[]) => {
      const isReal = (text: unknown) =>
        typeof text === 'string' && !text.includes('no test specified');
      const script = wanted.find((each) => isObject(scripts) && isReal(scripts[each]));
      return script && `${manager} run ${script}`;
    };
    return { setup, run: first('dev', 'start', 'serve'), check: first('test', 'check', 'build') };
  }
  const known = BY_MANIFEST.find(([manifest]) => names.includes(manifest))?.[1];
  const target = /^(test|check):/m.exec(await read('Makefile'))?.[1];
  return known ?? (target ? { check: `make ${target}` } : {});
}

// Which installs a project's files call for. `npm run test:toolchains` runs them for real.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { installsFor } from '../../../main/features/worktrees/installs';

const bin = mkdtempSync(join(tmpdir(), 'coppice-bin-'));
for (const name of 'npm yarn bun corepack uv poetry python3 python cargo go mvn'.split(' '))
  writeFileSync(join(bin, name), '');
afterAll(() => rmSync(bin, { recursive: true }));

async function planOf(given, { subfolder = '', check = undefined, links = [], there = [] } = {}) {
  const files = {
    paths: Object.keys(given),
    read: async (path) => given[path],
    hasFolder: async (path) => there.includes(path),
  };
  const plan = await installsFor(files, { subfolder, check, links, environment: { PATH: bin } });
  return plan.map(({ folder, command, lacksProgram }) =>
    [
      folder,
      command.replace(/.* && \S+ -m (?=pip)|org\.apache\S+:/g, ''),
      lacksProgram && '(missing)',
    ]
      .filter(Boolean)
      .join(' '),
  );
}

const app = (more = {}, at = '') => ({
  [`${at}package.json`]: JSON.stringify({ dependencies: { a: '1' }, ...more }),
});
const npm = (at = '') => ({ ...app({}, at), [`${at}package-lock.json`]: '' });
const PIP = 'pip install';
const EXTRAS =
  '[project]\r\n[project.optional-dependencies]\r\ngpu = []\r\ntest = []\r\n[x]\r\ndev = 1';

test.each([
  ['npm', npm(), ['npm ci']],
  ['npm, again', npm(), ['npm install --no-save'], { there: ['node_modules'] }],
  ['no lockfile', app(), ['npm install --no-package-lock']],
  ['no lockfile and no packages', { 'package.json': '{"scripts":{}}' }, []],
  ['a broken manifest', { 'package.json': '{ no' }, []],
  ['a lockfile alone', { 'package-lock.json': '' }, []],
  ['Yarn', { ...app(), 'yarn.lock': '# v1' }, ['yarn install --frozen-lockfile']],
  [
    'Berry that the project holds',
    { ...app(), 'yarn.lock': '\n__metadata:', '.yarnrc.yml': 'yarnPath: x' },
    ['yarn install --immutable'],
  ],
  [
    'Berry by name',
    { ...app({ packageManager: 'yarn@4.1.0' }), 'yarn.lock': '' },
    ['corepack yarn install --immutable'],
  ],
  ['Bun', { ...app(), 'bun.lockb': '' }, ['bun install --frozen-lockfile']],
  ['no pnpm', { ...app(), 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile (missing)']],
  [
    'pnpm by name',
    { ...app({ packageManager: 'pnpm@9.0.0+sha' }), 'pnpm-lock.yaml': '' },
    ['corepack pnpm install --frozen-lockfile'],
  ],
  [
    'two lockfiles',
    { ...npm(), ...app({ packageManager: 'npm@10.0.0' }), 'yarn.lock': '' },
    ['npm ci'],
  ],
  [
    'a name that is no manager',
    app({ packageManager: 'x@1; id' }),
    ['npm install --no-package-lock'],
  ],
  ['uv', { 'uv.lock': '', 'pyproject.toml': EXTRAS }, ['uv sync --frozen --extra test']],
  ['Poetry', { 'poetry.lock': '', 'requirements.txt': '' }, ['poetry install']],
  [
    'pip',
    { 'requirements.txt': '', 'requirements-dev.txt': '', 'pyproject.toml': '[project]' },
    [`${PIP} -r requirements.txt -r requirements-dev.txt pytest`],
    { check: 'pytest -q' },
  ],
  [
    'pip with hashes',
    { 'requirements.txt': 'a==1 --hash=sha256:0', 'setup.py': '' },
    [`${PIP} -r requirements.txt`],
    { check: 'pytest' },
  ],
  ['a Python package', { 'pyproject.toml': EXTRAS }, [`${PIP} -e '.[test]'`]],
  ["only tools' settings", { 'pyproject.toml': '[tool.ruff]' }, []],
  ['Cargo without a lockfile', { 'Cargo.toml': '' }, []],
  [
    "Bundler with the project's settings",
    { 'Gemfile.lock': '', '.bundle/config': '' },
    ['bundle install (missing)'],
  ],
  [
    'modules of Maven',
    { 'pom.xml': '', 'a/pom.xml': '', 'a/b/pom.xml': '' },
    ['mvn -B -q go-offline'],
    { subfolder: 'a/' },
  ],
  [
    'several, but not examples or what lies deep',
    {
      ...npm('web/'),
      ...npm('examples/a/'),
      ...npm('a/b/c/'),
      'Cargo.lock': '',
      'svc/api/go.sum': '',
    },
    ['web/ npm ci', 'cargo fetch --locked', 'svc/api/ go list -deps -test ./... >/dev/null'],
  ],
  [
    'a subfolder of a monorepo',
    { ...npm(), ...app({}, 'apps/web/'), 'apps/api/uv.lock': '' },
    ['npm ci'],
    { subfolder: 'apps/web/' },
  ],
  ['the nearest lockfile', { ...npm(), ...npm('docs/') }, ['docs/ npm ci'], { subfolder: 'docs/' }],
  ['linked packages', npm(), [], { links: ['node_modules'] }],
  ['committed packages', { ...npm(), 'node_modules/a/index.js': '' }, []],
])('%s', async (_name, files, expected, options = undefined) => {
  expect(await planOf(files, options)).toEqual(expected);
});

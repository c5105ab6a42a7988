// A project has `files`, and the commands with which its author would `start` it and `use` it.
// The agent runs `install` to add a package, writes the `change` that needs it, and goes on.
const HOOK = '#!/bin/sh\nnpx --no tsc && echo The hook has run\n';

const manifest = (more) =>
  JSON.stringify({ name: 'app', version: '1.0.0', private: true, type: 'module', ...more });

const vite = (manager, add, setUp) => ({
  files: {
    'package.json': manifest({
      scripts: { dev: 'vite', build: 'tsc && vite build', test: 'tsx --test src/greet.test.ts' },
    }),
    'tsconfig.json': JSON.stringify({
      compilerOptions: { module: 'preserve', strict: true, noEmit: true, skipLibCheck: true },
      files: ['src/greet.ts'],
    }),
    'index.html': '<script type="module" src="/src/greet.ts"></script>\n',
    '.gitignore': 'node_modules\ndist\n',
    hook: HOOK,
  },
  start: `${add} -D vite typescript tsx; install -m 755 hook .git/hooks/pre-commit; rm hook`,
  use: 'node_modules/.bin/vite --version',
  setUp,
  install: `${add} nanoid@5`,
  change: (greeting) => ({
    'src/greet.ts': `import { nanoid } from 'nanoid';\nexport const greet = () => '${greeting} ' + nanoid();\nconsole.log(greet());\n`,
    'src/greet.test.ts':
      "import { match } from 'node:assert';\nimport { test } from 'node:test';\nimport { greet } from './greet';\ntest('greets', () => match(greet(), /^hello/));\n",
  }),
  build: `${manager} run build`,
  test: `${manager} test`,
  hookSays: 'The hook has run',
  serve: (port) => `${manager === 'npm' ? 'npm run dev --' : `${manager} dev`} --port ${port}`,
  page: '/src/greet.ts',
});

const SCRIPTS = { build: 'node --check server.js', test: 'node greet.js', dev: 'node server.js' };

/** With no `.gitignore` at all, so that whatever set-up leaves would show. */
const plain = (manager, setUp, more = {}) => ({
  files: { 'package.json': manifest({ scripts: SCRIPTS }) },
  start: `${manager} add ms; rm -rf node_modules`,
  use: 'true',
  setUp,
  install: `${manager} add nanoid@5`,
  change: (greeting) => ({
    'greet.js': `import 'ms';\nimport { nanoid } from 'nanoid';\nexport const greet = () => '${greeting} ' + nanoid();\n`,
    'server.js':
      "import { createServer } from 'node:http';\nimport { greet } from './greet.js';\ncreateServer((_, out) => out.end(greet())).listen(process.env.PORT);\n",
  }),
  build: `${manager} run build`,
  test: `${manager} run test`,
  serve: (port) => `PORT=${port} ${manager} run dev`,
  ...more,
});

export const JAVASCRIPT = [
  { name: 'npm, Vite, tsx', ...vite('npm', 'npm install', 'npm ci') },
  { name: 'pnpm, Vite, tsx', ...vite('pnpm', 'pnpm add', 'pnpm install --frozen-lockfile') },
  {
    name: 'npm workspace member',
    ...plain('npm', 'npm ci', {
      files: {
        'package.json': manifest({ name: 'all', workspaces: ['apps/*'] }),
        'apps/web/package.json': manifest({ scripts: SCRIPTS }),
      },
      start: 'npm add ms -w apps/web; rm -rf node_modules',
      subfolder: 'apps/web',
    }),
  },
  { name: 'Yarn 1', ...plain('yarn', 'yarn install --frozen-lockfile') },
  {
    name: 'Yarn 4',
    ...plain('corepack yarn', 'corepack yarn install --immutable', {
      files: {
        'package.json': manifest({ scripts: SCRIPTS, packageManager: 'yarn@4.9.2' }),
        '.gitignore': '.yarn\n.pnp.*\n',
      },
    }),
  },
  { name: 'Bun', ...plain('bun', 'bun install --frozen-lockfile') },
];

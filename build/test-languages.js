// `npm run test:languages`: test/languages, with the four real language servers. Those that the
// machine lacks go into .cache/languages. Arguments go to Vitest.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { ensureDependencies, fail, npm, root, run, tool } from './setup.js';

const CACHE = join(root, '.cache', 'languages');
const DEBIAN = join(CACHE, 'debian');
const BINS = ['node_modules/.bin', 'conda/bin', 'debian/bin'].map((bin) => join(CACHE, bin));
const env = { ...process.env, PATH: [...BINS, process.env.PATH].join(delimiter) };

const answers = (program, ...args) => run(program, args, { env, stdio: 'ignore' });

function ensurePyright() {
  const quietly = ['--no-audit', '--no-fund', '--loglevel=error'];
  return (
    existsSync(join(BINS[0], 'pyright-langserver')) ||
    npm(['install', '--prefix', CACHE, ...quietly, 'pyright@1.1.414'])
  );
}

function ensureGopls() {
  const from = ['--no-deps', '-c', 'conda-forge', 'gopls'];
  return (
    answers('gopls', 'version') ||
    run('micromamba', ['create', '-y', '-q', '-p', join(CACHE, 'conda'), ...from])
  );
}

/** Unpacked, since Debian's package would take the place of rustup. */
function ensureRustAnalyzer() {
  if (answers('rust-analyzer', '--version')) return true;
  mkdirSync(join(DEBIAN, 'bin'), { recursive: true });
  const packages = ['rust-web-analyzer', 'rust-web-src', 'libstd-rust-web-1.96', 'libllvm22'];
  if (!run('apt-get', ['download', '-qq', ...packages, 'libz3-4'], { cwd: DEBIAN })) return false;
  for (const name of readdirSync(DEBIAN).filter((each) => each.endsWith('.deb'))) {
    run('dpkg', ['-x', name, '.'], { cwd: DEBIAN });
    rmSync(join(DEBIAN, name));
  }
  const starter = `#!/bin/sh
usr="$(dirname "$0")/../usr"
export LD_LIBRARY_PATH="$usr/lib/$(uname -m)-linux-gnu"
export RUST_SRC_PATH="$(realpath "$usr"/src/rustc-*/library)"
exec "$usr/bin/rust-analyzer" "$@"
`;
  writeFileSync(join(DEBIAN, 'bin', 'rust-analyzer'), starter, { mode: 0o755 });
  return answers('rust-analyzer', '--version');
}

ensureDependencies();
if (!ensurePyright()) fail('Pyright could not be installed.');
if (!ensureGopls()) fail('gopls is missing: go install golang.org/x/tools/gopls@latest');
if (!ensureRustAnalyzer())
  fail('rust-analyzer is missing: rustup component add rust-analyzer rust-src');

const rustup = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
const variables = { ...env, COPPICE_TEST_LANGUAGES: '1', COPPICE_TEST_RUSTUP: rustup };
const vitest = ['vitest', 'run', 'test/languages/', '--reporter=verbose', ...process.argv.slice(2)];
process.exit(tool(vitest, { env: variables, stdio: 'inherit' }) ? 0 : 1);

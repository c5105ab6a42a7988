// `npm run test:agents`: test/agents/real, with other vendors' agents and no network. Arguments go
// to Vitest.
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuild, ensureDependencies, fail, npm, root, run, say } from './setup.js';

const CACHE = join(root, '.cache', 'agents');
const SYSTEM = `linux-${process.arch}`;
/** What a user would have installed: each program's package, its version and its file. */
const INSTALLS = {
  claude: [`@anthropic-ai/claude-agent-sdk-${SYSTEM}`, '0.3.341', 'claude'],
  codex: ['@openai/codex', '0.172.0', 'bin/codex.js'],
  opencode: [`opencode-${SYSTEM}`, '1.19.5', 'bin/opencode'],
  // A client, which drives `coppice acp`.
  acpx: ['acpx', '0.19.1', 'dist/cli.js'],
};
// bubblewrap brings up the loopback. Whatever is left ends with the namespace of processes.
const OFFLINE = [
  ...['--map-current-user', '--pid', '--fork', '--kill-child', '--mount-proc'],
  ...['bwrap', '--dev-bind', '/', '/', '--unshare-net', '--'],
];

/** Without install scripts, so that none of their code runs where there is a network. */
function ensureAgents() {
  const wanted = Object.values(INSTALLS).map(([name, version]) => `${name}@${version}`);
  const mark = join(
    CACHE,
    `installed-${Object.values(INSTALLS)
      .map(([, version]) => version)
      .join('-')}`,
  );
  if (existsSync(mark)) return;
  say(`Installing ${wanted.join(', ')}…`);
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!npm(['install', ...flags, `--prefix=${CACHE}`, ...wanted]))
    fail('The agents could not be installed.');
  rmSync(join(CACHE, 'bin'), { recursive: true, force: true });
  mkdirSync(join(CACHE, 'bin'));
  for (const [program, [name, , file]] of Object.entries(INSTALLS))
    symlinkSync(join('..', 'node_modules', name, file), join(CACHE, 'bin', program));
  writeFileSync(mark, '');
}

/** As a user would. One that is there already is kept. */
function ensureAdapters() {
  const env = { ...process.env, COPPICE_HOME: join(CACHE, 'home'), COPPICE_KEYCHAIN: 'off' };
  for (const agent of ['claude', 'codex']) {
    const args = [join(root, 'bin', 'coppice.js'), 'agents', 'fetch', agent];
    if (!run(process.execPath, args, { env }))
      fail(`The adapter for ${agent} could not be fetched.`);
  }
}

if (process.platform !== 'linux') fail('This takes Linux, to keep the agents off the network.');
ensureDependencies();
ensureBuild();
ensureAgents();
ensureAdapters();
const vitest = [
  join(root, 'node_modules/vitest/vitest.mjs'),
  'run',
  'test/agents/real/',
  '--reporter=verbose',
];
const args = [...OFFLINE, process.execPath, ...vitest, ...process.argv.slice(2)];
const env = { ...process.env, COPPICE_TEST_AGENTS: CACHE };
process.exit(run('unshare', args, { env, stdio: 'inherit' }) ? 0 : 1);

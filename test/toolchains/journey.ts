// One project's way from a new worktree to its base, through the built command line.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { calls, says, World } from '../support/world.ts';
import { variablesFor } from './homes.ts';

export const STEPS = ['Set-up', 'Install', 'Build', 'Test', 'Commit', 'Dev server', 'Landing'];

/** Each of Coppice's explanations of a block names the sandbox, and no tool here does. */
const BLOCK = /\bsandbox\b.*\b(block|hid|keeps|remov|refus)|"unsandboxed"/i;
const STRAY = /.*(node_modules|\.venv|\.egg-info|\.pnpm-store).*/;
const COMMAND_SECONDS = 600;
const SUBJECT = 'Greet';
/** What each project's server answers, once the agent's change is in. */
const GREETING = 'hello-from-the-worktree';

/** By step: `approvals`, `blocks`, whether it `worked`, and what was `said`. */
export async function journey(project, home) {
  const outcomes = {};
  const outcomeOf = (step) =>
    (outcomes[step] ??= { approvals: 0, blocks: 0, worked: true, said: '' });
  const note = (step, worked, said) => {
    const outcome = outcomeOf(step);
    outcome.worked &&= worked;
    outcome.blocks += BLOCK.test(said) ? 1 : 0;
    outcome.said += `${said}\n`;
  };
  let step = 'Set-up';
  let moves;
  let answer;
  const results = [];
  let callsMade = 0;
  const world = await worldOutsideTmp({
    files: project.files,
    git: false,
    // The check is the one setting that is not the default.
    settings: { sandbox: undefined, memory: undefined, worktree: { check: project.test } },
    async script({ body }) {
      if (!body.tools?.length) return says('');
      // The request may overtake the event that tells whether the call failed.
      while (results.length < callsMade) await pause(10);
      answer = results.at(-1);
      const { value } = await moves.next();
      callsMade += value ? 1 : 0;
      return value ?? says('Done');
    },
  });
  const cwd = world.path(project.subfolder ?? '');
  const changesIn = (path) => world.git('-C', path, 'status', '--porcelain');

  async function* work(path) {
    const bash = async function* (command) {
      yield calls('bash', { command, timeout: COMMAND_SECONDS });
      note(step, !answer.isError, `$ ${command}\n${answer.text}`);
    };
    step = 'Install';
    yield* bash(project.install);
    for (const [file, content] of Object.entries(project.change(GREETING))) {
      yield calls('write', { path: file, content });
      note(step, !answer.isError, answer.text);
    }
    step = 'Build';
    yield* bash(project.build);
    step = 'Test';
    yield* bash(`${project.activate ?? ''}${project.test}`);
    step = 'Commit';
    yield* bash(`${project.activate ?? ''}git add -A && git commit -m ${SUBJECT}`);
    const subject = world.git('-C', path, 'log', '-1', '--format=%s').trim();
    const hookRan = !project.hookSays || answer.text.includes(project.hookSays);
    note(step, subject === SUBJECT && hookRan && !changesIn(path), changesIn(path));

    step = 'Dev server';
    const port = await freePort();
    yield calls('job_start', { command: project.serve(port) });
    note(step, !answer.isError, answer.text);
    const address = `http://localhost:${port}${project.page ?? '/'}`;
    const waiting = `for _ in $(seq 120); do curl -s -o /dev/null ${address} && break; sleep 1; done`;
    yield* bash(`${waiting}; curl -fsS ${address}`);
    const isAnswered = answer.text.includes(GREETING);
    const outside = isAnswered ? await askFromOutside(address) : 'Not asked.';
    note(step, outside.includes(GREETING), `From the user's loopback: ${outside}`);
    yield calls('job_output', { id: 1 });
    note(step, !answer.isError, answer.text);
    yield calls('job_kill', { id: 1 });
  }

  try {
    bringUp(world, project, home);
    const made = await world.run(['worktree', 'create', 'work', '--json'], { cwd });
    const { path, warnings, lacks } = made.status === 0 ? JSON.parse(made.stdout) : {};
    const isWhole = warnings?.length === 0 && lacks.length === 0;
    note(step, isWhole && made.stderr.includes(project.setUp), made.stderr);
    if (!path) return outcomes;
    note(step, !changesIn(path), changesIn(path));

    moves = work(path);
    const flags = ['--worktree', 'work', '--output', 'jsonl', '--control', 'stdio'];
    const agent = world.start(['-p', 'Add a greeting', ...flags], { cwd });
    for (let event; event?.type !== 'agent_end';) {
      event = JSON.parse(await agent.nextLine());
      if (event.type === 'tool_result') results.push(event);
      if (event.type !== 'approval_request') continue;
      outcomeOf(step).approvals++;
      outcomeOf(step).said += `Asked about ${event.tool}: ${event.reason}\n`;
      agent.tell({ type: 'approval', id: event.id, decision: 'deny' });
    }
    const { status, stderr } = await agent.ended;
    note(step, status === 0, status === 0 ? '' : stderr);

    const landed = await world.run(['worktree', 'land', 'work'], { cwd });
    const isChecked = landed.status === 0 && landed.stdout.includes(`checked with ${project.test}`);
    const strays = world.git('ls-files').match(STRAY)?.[0];
    const isThere = world.git('log', '--format=%s', 'main', '--').includes(SUBJECT);
    note(
      'Landing',
      isChecked && isThere && !strays,
      landed.stdout + landed.stderr + (strays ?? ''),
    );
    return outcomes;
  } finally {
    // Go makes its module cache read-only.
    spawnSync('chmod', ['-R', 'u+w', world.root]);
    await world.close();
  }
}

/** A home inside /tmp would keep the sandbox from opening /tmp, as it does for real users. */
async function worldOutsideTmp(options) {
  process.env.TMPDIR = '/var/tmp';
  const world = await World.create(options).finally(() => delete process.env.TMPDIR);
  delete world.environment.TMPDIR;
  return world;
}

/** The lockfiles are made here, so that they name the registries as this machine reaches them. */
function bringUp(world, project, home) {
  const elsewhere = join(world.root, 'another-home');
  mkdirSync(elsewhere);
  Object.assign(world.environment, home.furnish(world.root));
  const env = { ...world.environment, ...(!home.isUsed && variablesFor(elsewhere)) };
  const sh = (command) =>
    execFileSync('bash', ['-ec', command], {
      cwd: world.project,
      env,
      stdio: 'pipe',
      timeout: COMMAND_SECONDS * 1000,
      encoding: 'utf8',
    });
  world.git('init', '-q', '-b', 'main');
  sh(project.start);
  world.git('add', '-A');
  world.git('commit', '-q', '--no-verify', '-m', 'Start');
  if (home.isUsed) sh(`cd ./${project.subfolder ?? ''}; ${project.use}`);
  else world.git('clean', '-fdxq');
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A port is forwarded a moment after it has been opened. */
async function askFromOutside(address, tries = 20) {
  try {
    return await (await fetch(address, { signal: AbortSignal.timeout(10_000) })).text();
  } catch (error) {
    if (tries === 1) return String(error.cause ?? error);
    return pause(250).then(() => askFromOutside(address, tries - 1));
  }
}

// The flags of `npm run eval`, and what each kind of run does.
import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ensureBuild, root, say } from '../../build/setup.js';
import { APIS } from './apis.js';
import { evaluate } from './evaluate.js';
import { verify } from './grade.js';
import { ensurePeer, HARNESSES } from './harnesses.js';
import { whyNoJail } from './jail.js';
import { DIFFICULTIES, pickTasks, SETS } from './tasks.js';
import { CACHE, toolchainOf } from './toolchains.js';
import { localUpstream, namedUpstream } from './upstream.js';

const PEERS = Object.keys(HARNESSES).filter((name) => name !== 'coppice');
const HOSTED_LIMITS = { window: 128_000, requests: 40, replyTokens: 8192, seconds: 900 };
const LOCAL_LIMITS = { window: 16_384, requests: 6, replyTokens: 300, seconds: 3600 };

function count(text) {
  if (!/^[1-9]\d{0,6}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

const choice = (flags, help, choices) => new Option(flags, help).choices(choices);
const usual = (name) => `(default: ${HOSTED_LIMITS[name]}, with --local ${LOCAL_LIMITS[name]})`;

const command = new Command('npm run eval --')
  .description('Measures how often a model succeeds at small tasks, behind Coppice and its peers.')
  .option('-m, --model <provider/model>', 'the model; its key is taken from the environment')
  .option('--base-url <url>', "the address of a server that is no built-in provider's")
  .addOption(choice('--api <api>', 'what that server speaks', Object.keys(APIS)))
  .option('--key-env <name>', "the variable that holds that server's key")
  .addOption(
    new Option('--local', 'prepare a small model, and serve it with llama.cpp').conflicts([
      ...['model', 'baseUrl', 'api', 'keyEnv'],
    ]),
  )
  .addOption(choice('--peer <name...>', 'also run these harnesses', PEERS))
  .option('--task <name...>', 'only the tasks whose names start so')
  .addOption(choice('--difficulty <level...>', 'only tasks of these', DIFFICULTIES))
  .addOption(choice('--set <set>', 'only the tasks of this set', SETS))
  .option('--repeats <n>', 'attempts at each task', count, 1)
  .option('--window <tokens>', `the context window ${usual('window')}`, count)
  .option('--requests <n>', `the most requests in an attempt ${usual('requests')}`, count)
  .option('--reply-tokens <n>', `the most tokens in a reply ${usual('replyTokens')}`, count)
  .option('--seconds <n>', `the most time for an attempt ${usual('seconds')}`, count)
  .option('--out <folder>', 'where results go; attempts that it holds are not made again')
  .option('--list', 'only list the tasks')
  .option(
    '--verify',
    'only show that each grader fails the task as given, and passes its solution',
  );

/** Returns whether all went well. A task that an agent fails is a result, and no fault. */
export async function main() {
  const flags = command.parse().opts();
  const tasks = pickTasks({ names: flags.task, difficulties: flags.difficulty, set: flags.set });
  if (flags.list) {
    for (const { name, difficulty, set } of tasks)
      console.log(`${name.padEnd(24)}${difficulty.padEnd(8)}${set}`);
    return true;
  }
  if (!flags.verify && !flags.model && !flags.local)
    throw new Error('Give -m PROVIDER/MODEL or --local. --help shows all flags.');
  const obstacle = whyNoJail();
  if (obstacle) {
    const needs = 'Linux, bubblewrap, socat, unshare and unprivileged user namespaces';
    throw new Error(
      `Agents and graders run only cut off from the network, which takes ${needs}.\n${obstacle}`,
    );
  }
  for (const { language } of tasks) toolchainOf(language);
  return flags.verify ? verifyAll(tasks) : measure(tasks, flags);
}

async function verifyAll(tasks) {
  let sound = 0;
  for (const task of tasks) {
    const { untouched, reference } = await verify(task);
    const verdict = ({ passed }) => (passed ? 'passes' : 'fails');
    console.log(`${task.name}: ${verdict(untouched)} as given, ${verdict(reference)} when solved`);
    if (!reference.passed) console.log(reference.output);
    if (reference.passed && !untouched.passed) sound++;
  }
  console.log(`${sound} of ${tasks.length} graders are sound.`);
  return sound === tasks.length;
}

async function measure(tasks, flags) {
  const defaults = Object.entries(flags.local ? LOCAL_LIMITS : HOSTED_LIMITS);
  const limits = Object.fromEntries(defaults.map(([name, value]) => [name, flags[name] ?? value]));
  const upstream = await (flags.local ? localUpstream(limits) : namedUpstream(flags.model, flags));
  ensureBuild();
  const describe = ['describe', '--always', '--dirty'];
  const commit = spawnSync('git', describe, { cwd: root, encoding: 'utf8' }).stdout?.trim();
  const versions = { coppice: commit || 'outside git' };
  for (const peer of flags.peer ?? []) {
    ensurePeer(peer);
    versions[peer] = HARNESSES[peer].version;
  }
  const folder = flags.out
    ? resolve(process.env.INIT_CWD ?? '.', flags.out)
    : join(CACHE, 'runs', new Date().toISOString().slice(0, 19).replaceAll(':', '-'));
  say(`If this run is cut off, the same command goes on with it, given --out ${folder}`);
  const { repeats } = flags;
  const { table } = await evaluate({
    folder,
    tasks,
    versions,
    repeats,
    upstream,
    limits,
    tell: say,
  });
  console.log(table);
  return true;
}

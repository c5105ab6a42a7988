// One harness on one task: a fresh repository in a jail, a proxy of its own, and then the grade.
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { parseJson } from './apis.js';
import { grade } from './grade.js';
import { HARNESSES } from './harnesses.js';
import { Jail } from './jail.js';
import { startProxy } from './proxy.js';
import { writeFiles } from './tasks.js';
import { toolchainOf } from './toolchains.js';

/** In the jail's own network, where every port is free. */
const PORT = 18080;
const GIT_CONFIG = '[user]\nname = User\nemail = user@example.com\n';
const COMMIT = 'git init -q -b main && git add -A && git commit -qm Start && git rev-parse HEAD';

/** Leaves its transcripts in `folder`. Throws where the set-up is at fault, and not the agent. */
export async function attempt({ harness, task, upstream, limits, folder }) {
  const jail = new Jail(toolchainOf(task.language));
  try {
    writeFiles(jail.workspace, task.files);
    writeFiles(jail.home, { '.gitconfig': GIT_CONFIG });
    const start = await jail.run(COMMIT);
    if (start.status !== 0) throw new Error(`The repository could not be made. ${start.output}`);

    const { exchanges, events, complaints, ...counts } = await runAgent(jail, HARNESSES[harness], {
      upstream,
      limits,
      prompt: task.prompt,
    });
    const showChanges = `git add -A && git diff --cached ${start.output.trim()}`;
    const changes = await jail.run(showChanges, { timeoutMs: 30_000 });
    const { passed, output } = await grade(task, jail.workspace);
    writeFiles(folder, {
      'requests.jsonl': exchanges.map((exchange) => `${JSON.stringify(exchange)}\n`).join(''),
      'events.jsonl': events,
      'stderr.txt': complaints,
      'changes.diff': changes.output,
      'grade.txt': output,
    });
    requireFairTry(harness, exchanges, complaints || events);

    const sum = (kind) => exchanges.reduce((all, { tokens }) => all + (tokens?.[kind] ?? 0), 0);
    return {
      passed,
      ...counts,
      requests: exchanges.length,
      uncounted: exchanges.filter(({ tokens, error }) => !tokens && !error).length,
      inputTokens: sum('input'),
      cachedTokens: sum('cached'),
      outputTokens: sum('output'),
    };
  } finally {
    jail.remove();
  }
}

async function runAgent(jail, { launch, follow }, { upstream, limits, prompt }) {
  const origin = `http://127.0.0.1:${PORT}`;
  const { command, shown, variables, home, input, readsInput } = launch({
    origin,
    upstream,
    limits,
    prompt,
  });
  writeFiles(jail.home, home ?? {});
  const seen = { calls: 0, failedCalls: 0, approvals: 0, events: '', ending: undefined };
  const stop = (ending) => {
    seen.ending ??= ending;
    child.kill('SIGKILL');
  };
  const socket = join(jail.folder, 'proxy');
  const proxy = await startProxy(socket, { upstream, limits, onLimit: () => stop('requests') });

  const startedAt = performance.now();
  const bridge = {
    '/bridge/proxy': socket,
    '/bridge/inside.mjs': join(import.meta.dirname, 'inside.js'),
  };
  const child = jail.start(['node', '/bridge/inside.mjs', `${PORT}`, '/bridge/proxy', ...command], {
    shown: { ...shown, ...bridge },
    variables,
  });
  const timer = setTimeout(() => stop('time'), limits.seconds * 1000);
  // An answer may be on its way when the harness ends.
  child.stdin.on('error', () => undefined);
  if (!readsInput) child.stdin.end(input);
  createInterface({ input: child.stdout }).on('line', (line) => {
    seen.events += `${line}\n`;
    const { call, failed, answer } = follow(parseJson(line) ?? {}) ?? {};
    if (call) seen.calls++;
    if (call && failed) seen.failedCalls++;
    if (!answer) return;
    seen.approvals++;
    child.stdin.write(`${JSON.stringify(answer)}\n`);
  });
  try {
    const [[status], complaints] = await Promise.all([once(child, 'close'), text(child.stderr)]);
    const seconds = Math.round((performance.now() - startedAt) / 100) / 10;
    const ending = seen.ending ?? (status === 0 ? 'done' : 'error');
    return { ...seen, ending, seconds, complaints, exchanges: proxy.exchanges };
  } finally {
    clearTimeout(timer);
    await proxy.close();
  }
}

/** A wrong key or a server that is down must not be scored as the harness's failure. */
function requireFairTry(harness, exchanges, said) {
  const last = exchanges.at(-1);
  if (!last) throw new Error(`${harness} sent no request. It said:\n${said.slice(-2000)}`);
  // A 500 is also how llama.cpp reports a call that it cannot parse.
  if ([401, 402, 403, 404, 429].includes(last.status) || last.status > 500)
    throw new Error(`The model's server failed (${last.status}): ${last.error}`);
}

// Pushing, and pull requests through `gh`.
import { execFile } from 'node:child_process';
import * as z from 'zod';
import type { Environment } from '../config/home';
import { CoppiceError, messageOf } from '../core/errors';
import { parseObject } from '../core/json';
import type { Git } from '../git/git';
import { findProgram } from '../processes/find-program';
import type { Landing } from './journal';

type PullRequest = NonNullable<Landing['pullRequest']>;
type Destination = NonNullable<Landing['pushedTo']>;

export interface Forge {
  cwd: string;
  environment: Environment;
  signal: AbortSignal;
}

const GH_TIMEOUT_MS = 60_000;
const PUSH_TIMEOUT_MS = 30 * 60_000;
const LONGEST_TITLE = 250;
const LONGEST_BODY = 20_000;
const WEB_ADDRESS = /^https?:\/\/\S+$/m;

const word = z.string().nullish();
const view = z.object({
  url: z.string().regex(/^https?:\/\/\S+$/),
  state: word,
  // A check run has a name and a conclusion, and a commit status a context and a state.
  statusCheckRollup: z
    .array(z.object({ name: word, conclusion: word, context: word, state: word }))
    .nullish(),
});

/** Where git itself would push a branch that starts from the base. */
export async function pushRemote(git: Git, base: string): Promise<string> {
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean);
  const wanted = [
    await git.ask(['config', 'remote.pushDefault']),
    await git.ask(['config', `branch.${base}.remote`]),
    'origin',
    remotes[0],
  ];
  const remote = wanted.find((each) => each && remotes.includes(each));
  if (remote) return remote;
  throw new CoppiceError('failed', 'The repository has no remote. Add one with "git remote add".');
}

/** Replaces what the remote's branch has only if that is one of Coppice's `earlier` results. */
export async function push(
  git: Git,
  { remote, branch, commit, earlier }: Destination & { commit: string; earlier: string[] },
  signal: AbortSignal,
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const options = { signal, timeoutMs: PUSH_TIMEOUT_MS };
  try {
    const listing = await git.asUser.run(['ls-remote', '--', remote, ref], options);
    const replaced = earlier.find((each) => listing.includes(`${each}\t${ref}\n`));
    const lease = replaced ? [`--force-with-lease=${ref}:${replaced}`] : [];
    await git.asUser.run(['push', '--quiet', ...lease, '--', remote, `${commit}:${ref}`], options);
  } catch (error) {
    throw new CoppiceError('failed', `Cannot push ${branch} to ${remote}: ${messageOf(error)}`);
  }
}

/** Opens one, unless the branch has an open one. */
export async function openPullRequest(
  forge: Forge,
  { base, branch, message }: { base: string; branch: string; message: string },
): Promise<PullRequest> {
  const known = await viewPullRequest(forge, branch).catch(() => undefined);
  if (known?.state === 'open') return known;
  const [title = '', ...rest] = message.trim().split('\n');
  const body = rest.join('\n').trim().slice(0, LONGEST_BODY);
  const text = ['--title', title.slice(0, LONGEST_TITLE), '--body', body];
  const answer = await gh(forge, ['pr', 'create', '--base', base, '--head', branch, ...text]);
  const url = WEB_ADDRESS.exec(answer)?.[0];
  if (!url) throw new Error(`gh named no pull request: ${answer.trim()}`);
  const opened: PullRequest = { url, state: 'open', ci: 'pending', failing: [] };
  return viewPullRequest(forge, url).catch(() => opened);
}

export async function viewPullRequest(forge: Forge, branchOrUrl: string): Promise<PullRequest> {
  const fields = ['--json', 'url,state,statusCheckRollup'];
  const { data } = view.safeParse(
    parseObject(await gh(forge, ['pr', 'view', branchOrUrl, ...fields])),
  );
  if (!data) throw new Error('The answer of "gh pr view" cannot be read.');
  const checks = (data.statusCheckRollup ?? []).map((check) => ({
    name: check.name ?? check.context ?? '',
    result: check.conclusion || check.state || 'PENDING',
  }));
  const unfinished = checks.filter(({ result }) => !/^(SUCCESS|NEUTRAL|SKIPPED)$/.test(result));
  const failing = unfinished.filter(({ result }) => !/^(PENDING|EXPECTED)$/.test(result));
  const settled = checks.length > 0 ? 'passing' : 'none';
  return {
    url: data.url,
    state: data.state === 'MERGED' ? 'merged' : data.state === 'CLOSED' ? 'closed' : 'open',
    ci: failing.length > 0 ? 'failing' : unfinished.length > 0 ? 'pending' : settled,
    failing: failing.map(({ name }) => name),
  };
}

async function gh({ cwd, environment, signal }: Forge, args: string[]): Promise<string> {
  const program = await findProgram('gh', environment);
  if (!program) throw new Error('gh is not installed.');
  const env = { ...environment, GH_PROMPT_DISABLED: '1', NO_COLOR: '1', CLICOLOR_FORCE: '0' };
  const options = { cwd, env, signal, timeout: GH_TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || 'gh gave no answer.')) : resolve(stdout),
    );
    child.stdin?.end();
  });
}

// Pushing, and pull requests through `gh`.
import { execFile } from 'node:child_process';
import * as z from 'zod';
import { parseObject } from '../../core/json';
import { CoppiceError, msg, PhrasedError, wordsOf } from '../../core/text/phrase';
import type { Environment } from '../../platform/config/home';
import type { Git } from '../../platform/git/git';
import { findProgram } from '../../platform/processes/find-program';
import type { Landing } from './journal';

type PullRequest = NonNullable<Landing['pullRequest']>;
type Destination = NonNullable<Landing['pushedTo']>;

export interface Forge {
  cwd: string;
  environment: Environment;
  signal: AbortSignal;
}

interface Proposal {
  base: string;
  branch: string;
  address: string | undefined;
  message: string;
}

const GH_TIMEOUT_MS = 60_000;
const PUSH_TIMEOUT_MS = 30 * 60_000;
const LONGEST_TITLE = 250;
const LONGEST_BODY = 20_000;
const WEB_ADDRESS = /^https?:\/\/\S+$/m;

const REPOSITORY_IN_ADDRESS = /:(?:.*\/)?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/;

const repository = z.object({ url: z.url(), owner: z.object({ login: z.string() }) });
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
  const remotes = await git.lines(['remote']);
  const wanted = [
    await git.ask(['config', `branch.${base}.pushRemote`]),
    await git.ask(['config', 'remote.pushDefault']),
    await git.ask(['config', `branch.${base}.remote`]),
    'origin',
    remotes[0],
  ];
  const remote = wanted.find((each) => each && remotes.includes(each));
  if (remote) return remote;
  throw CoppiceError.failed`The repository has no remote. Add one with "git remote add".`;
}

export async function pushAddress(git: Git, remote: string): Promise<string | undefined> {
  const setting = (name: string) => git.ask(['config', `remote.${remote}.${name}`]);
  return (await setting('pushurl')) ?? setting('url');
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
    throw CoppiceError.failed`Cannot push ${branch} to ${remote}: ${wordsOf(error)}`;
  }
}

/** Opens a pull request, unless the branch, which was pushed to `address`, has an open one. */
export async function openPullRequest(
  forge: Forge,
  { base, branch, address, message }: Proposal,
): Promise<PullRequest> {
  const owner = await forkOwner(forge, address);
  const head = owner ? `${owner}:${branch}` : branch;
  const known = await viewPullRequest(forge, head).catch(() => undefined);
  if (known?.state === 'open') return known;
  const [title = '', ...rest] = message.trim().split('\n');
  const body = rest.join('\n').trim().slice(0, LONGEST_BODY);
  const text = ['--title', title.slice(0, LONGEST_TITLE), '--body', body];
  const answer = await gh(forge, ['pr', 'create', '--base', base, '--head', head, ...text]);
  const url = WEB_ADDRESS.exec(answer)?.[0];
  if (!url) throw new PhrasedError(msg`gh named no pull request: ${answer.trim()}`);
  const opened: PullRequest = { url, state: 'open', ci: 'pending', failing: [] };
  return viewPullRequest(forge, url).catch(() => opened);
}

/** `gh` looks for a bare branch in the repository that gets the request, and never in a fork. */
async function forkOwner(forge: Forge, address = ''): Promise<string | undefined> {
  const [, owner, name] = REPOSITORY_IN_ADDRESS.exec(address) ?? [];
  if (!owner) return undefined;
  const viewRepository = async (...which: string[]) => {
    const answer = await gh(forge, ['repo', 'view', ...which, '--json', 'url,owner']);
    const { data } = repository.safeParse(parseObject(answer));
    if (!data) throw new PhrasedError(msg`The answer of "gh repo view" cannot be read.`);
    return { host: new URL(data.url).host, owner: data.owner.login };
  };
  const target = await viewRepository();
  // An address goes on working when its repository gets another owner, and its host may be an alias.
  const source = await viewRepository(`${target.host}/${owner}/${name}`);
  return source.owner === target.owner ? undefined : source.owner;
}

export async function viewPullRequest(forge: Forge, branchOrUrl: string): Promise<PullRequest> {
  const fields = ['--json', 'url,state,statusCheckRollup'];
  const answer = await gh(forge, ['pr', 'view', branchOrUrl, ...fields]);
  const { data } = view.safeParse(parseObject(answer));
  if (!data) throw new PhrasedError(msg`The answer of "gh pr view" cannot be read.`);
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
  if (!program) throw new PhrasedError(msg`gh is not installed.`);
  const env = { ...environment, GH_PROMPT_DISABLED: '1', NO_COLOR: '1', CLICOLOR_FORCE: '0' };
  const options = { cwd, env, signal, timeout: GH_TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      error ? reject(new PhrasedError(stderr.trim() || msg`gh gave no answer.`)) : resolve(stdout),
    );
    child.stdin?.end();
  });
}

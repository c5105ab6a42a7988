// Whether the installed git is new enough, and what goes wrong if it is not.
import { parse } from 'node:path';
import { msg, type Words } from '../../core/text/phrase';
import type { Environment } from '../config/home';
import { findProgram } from '../processes/find-program';
import { execute } from './execute';

const PATIENCE_MS = 10_000;

/** What is wrong with each git program. A git that is new enough is asked once. */
const problems = new Map<string, Promise<Words | undefined>>();

/** Never rejects. */
export async function gitProblem(environment: Environment): Promise<Words | undefined> {
  const program = await findProgram('git', environment);
  if (!program) {
    return msg`git is not installed, so there are no checkpoints, diffs or worktrees. Install git 2.38 or later.`;
  }
  const asking = problems.get(program) ?? ask(program, environment);
  problems.set(program, asking);
  const problem = await asking;
  // The user may update it while Coppice runs.
  if (problem) problems.delete(program);
  return problem;
}

async function ask(program: string, env: Environment): Promise<Words | undefined> {
  const cwd = parse(program).root;
  const execution = { program, args: ['--version'], cwd, env, timeout: PATIENCE_MS };
  const answer = await execute(execution).catch(() => undefined);
  return problemOfVersion(answer?.stdout.toString() ?? '');
}

export function problemOfVersion(printed: string): Words | undefined {
  const [, version, major, minor] = /^git version ((\d+)\.(\d+)(?:\.\d+)?)/.exec(printed) ?? [];
  const isBefore = (wanted: number) => Number(major) * 1000 + Number(minor) < 2000 + wanted;
  // `rev-parse --path-format`, and the variables that keep a repository's filters from running.
  if (isBefore(31)) {
    return msg`git ${version} is too old. Checkpoints, diffs and worktrees cannot be relied on, and programs that a repository's settings name may run. Install git 2.38 or later.`;
  }
  // `worktree list -z` and `core.fsync`.
  if (isBefore(36)) {
    return msg`git ${version} is too old to land, update or restore worktrees or forecast conflicts, and a power cut may cost the latest checkpoints. The rest works. Install git 2.38 or later (on Ubuntu, from ppa:git-core/ppa).`;
  }
  // `merge-tree --write-tree`.
  if (isBefore(38)) {
    return msg`git ${version} is too old to land or update worktrees or forecast conflicts. The rest works. Install git 2.38 or later.`;
  }
  return undefined;
}

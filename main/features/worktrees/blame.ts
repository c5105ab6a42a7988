// Whether a failure is the work's or the set-up's. Where set-up may be at fault, the same is tried
// on the base: what passes there has been broken by the work.
import { msg, sentences, type Words } from '../../core/text/phrase';
import type { Checkout, Installed } from '../../engine/workspace/worktree-records';
import { namesFolder, wayUpFrom } from './installs';
import type { ProjectWorktrees } from './project-worktrees';
import { runScript, type ScriptOptions, type ScriptResult } from './scripts';
import type { Scratch } from './worktrees';

/** What set-up lacks, and what it printed. */
export interface Cause {
  problem: Words;
  output: string;
}

const NOT_FOUND = 127;
/** A match only leads to a trial. A path into the project is its own file, not a package. */
const NO_PACKAGE =
  /command not found|: not found$|No module named|Cannot find (module|package) '[^./]/m;

type Failure = Pick<ScriptResult, 'exitCode' | 'output'>;

const missesSomething = ({ exitCode, output }: Failure) =>
  exitCode === NOT_FOUND || NO_PACKAGE.test(output);

/** A project further down is no excuse for a failure that neither names it nor misses anything. */
export function concerning(
  installs: Installed[],
  subfolder: string,
  command: string,
  failure: Failure,
): Installed[] {
  return installs.filter(({ source }) => {
    const folder = source.replace(/[^/]*$/, '');
    return (
      wayUpFrom(subfolder).includes(folder) ||
      missesSomething(failure) ||
      namesFolder(`${command} ${failure.output}`, folder)
    );
  });
}

/** What may be behind a failed script. `undefined` if set-up was whole and nothing is missing. */
export function suspectedCause(installs: Installed[], failure: Failure): Cause | undefined {
  const lacks = installs.flatMap(({ lack }) => lack ?? []);
  if (lacks.length > 0) {
    return {
      problem: sentences(...lacks.map(({ problem }) => problem)),
      output: lacks.flatMap(({ output }) => output ?? []).join('\n'),
    };
  }
  if (!missesSomething(failure)) return undefined;
  const problem = msg`It needs a program or a package that is not installed. Install that, or have worktree.setup do so.`;
  return { problem, output: '' };
}

/** `undefined` if the failure of the check is the work's. */
export async function causeOfFailedCheck(
  project: ProjectWorktrees,
  base: Scratch,
  failed: { check: string; result: ScriptResult; installs: Installed[] },
  options: ScriptOptions,
): Promise<Cause | undefined> {
  const causeOf = (result: Failure) =>
    suspectedCause(concerning(failed.installs, base.subfolder, failed.check, result), result);
  const cause = causeOf(failed.result);
  if (!cause) return undefined;
  const isTheWork = await onBase(project, base, options, async (checkout) => {
    const { problem, installs } = await project.scripts.prepare(checkout, options);
    if (problem || !failed.installs.every((each) => isNoExcuse(each, installs))) return false;
    const there = await runScript(await project.workspaceOf(checkout), failed.check, options);
    return there.passed || !causeOf(there);
  });
  return isTheWork ? undefined : cause;
}

/** For a `worktree.setup` that has failed on the merged result. */
export function setsUpOnBase(project: ProjectWorktrees, base: Scratch, options: ScriptOptions) {
  return onBase(project, base, options, async (checkout) => {
    return !(await project.scripts.prepare(checkout, options)).problem;
  });
}

/** Either the base lacks just the same, or the work has broken an install that the base gets through. */
function isNoExcuse({ source, stamp, lack }: Installed, onBase: Installed[]): boolean {
  if (!lack) return true;
  const there = onBase.find((each) => each.source === source);
  if (there?.lack) return there.stamp === stamp;
  return lack.kind === 'failed' && there !== undefined && there.stamp !== stamp;
}

/** A trial that cannot be made shows nothing against the work. */
function onBase(
  project: ProjectWorktrees,
  base: Scratch,
  { signal }: ScriptOptions,
  trial: (checkout: Checkout) => Promise<boolean>,
): Promise<boolean> {
  return project.withScratch(base, trial).catch(() => (signal.throwIfAborted(), false));
}

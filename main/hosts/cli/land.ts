import type { Client, Landing } from '../../contract';
import { CoppiceError, joined, msg, sentences, type Words } from '../../core/text/phrase';
import { inProject, type CommonFlags } from './subcommands';
import {
  onInterrupt,
  printAnswer,
  printError,
  printOutcome,
  printProgress,
} from './terminal-output';

export interface LandFlags extends CommonFlags {
  squash?: boolean;
  merge?: boolean;
  pr?: boolean;
  message?: string;
}

const SUCCESS = /^(landed|reverted|pushed|empty)$/;

export function land(names: string[], flags: LandFlags, pushOnly = false): Promise<void> {
  const { squash, merge, pr, message } = flags;
  const method = squash ? 'squash' : merge ? 'merge' : undefined;
  const action = pushOnly ? 'push' : pr ? 'pull_request' : 'land';
  return showingSteps(names, flags, (client, folder) =>
    client.call('landing/land', { folder, names, method, action, message, unattended: true }),
  );
}

export function revert(name: string, flags: CommonFlags): Promise<void> {
  return showingSteps([name], flags, async (client, folder) => [
    await client.call('landing/revert', { folder, name }),
  ]);
}

export function update(name: string, flags: CommonFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const params = { folder, name, withMarkers: true };
    const { changed, conflicts } = await client.call('landing/update', params);
    if (conflicts.length === 0)
      return printOutcome(
        changed ? msg`${name} is now up to date.` : msg`${name} was already up to date.`,
      );
    const problem = msg`Resolve the conflicts in ${name}, and land it:`;
    throw new CoppiceError('failed', joined([problem, ...indented(conflicts)], '\n'));
  });
}

export function landings(flags: CommonFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const all = await client.call('landing/refresh', { folder });
    if (flags.json) return printAnswer(JSON.stringify(all));
    if (all.length === 0) printProgress(msg`No worktree has a landing.`);
    for (const landing of all) printOutcome(msg`${landing.name}: ${headline(landing)}`);
  });
}

function showingSteps(
  names: string[],
  flags: CommonFlags,
  work: (client: Client, folder: string) => Promise<Landing[]>,
): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const startedAt = Date.now();
    const shown = new Map<string, string>();
    const stop = await client.subscribe('landings', { folder }, ({ landings }) => {
      for (const { name, at, state, step } of landings) {
        const doing = state === 'handed_back' ? state : step;
        if (at < startedAt || !names.includes(name) || !doing || shown.get(name) === doing)
          continue;
        shown.set(name, doing);
        printProgress(msg`${name}: ${DOINGS[doing]}`);
      }
    });
    onInterrupt(() => {
      for (const name of names) client.call('landing/cancel', { folder, name }).catch(() => null);
    });
    const results = await work(client, folder).finally(stop);
    if (flags.json) printAnswer(JSON.stringify(results));
    for (const landing of results) report(landing, flags);
    const failed = results.filter(({ state }) => !SUCCESS.test(state)).map(({ name }) => name);
    if (failed.length === 0) return;
    throw results[0]?.action === 'revert'
      ? CoppiceError.failed`Not reverted: ${failed.join(', ')}.`
      : CoppiceError.failed`Not landed: ${failed.join(', ')}.`;
  });
}

const DOINGS = {
  committing: msg`committing`,
  merging: msg`merging`,
  preparing: msg`preparing`,
  checking: msg`checking`,
  advancing: msg`advancing`,
  pushing: msg`pushing`,
  handed_back: msg`handed back to the agent`,
};

function report(landing: Landing, { json }: CommonFlags): void {
  const { name, state, action, problem, files = [], output } = landing;
  const line = msg`${name}: ${headline(landing)}`;
  if (SUCCESS.test(state)) {
    if (!json) printOutcome(line);
    if (problem) printError(problem);
    return;
  }
  const isMendable = state === 'conflict' && action !== 'revert';
  const remedy =
    isMendable && msg`"coppice worktree update ${name}" puts the conflicts in its files.`;
  const lines = [sentences(line, problem), ...indented(files), output, remedy];
  printError(joined(lines.filter(Boolean), '\n'));
}

export function headline(landing: Landing): Words {
  const { state, step, base, commit = '', check, action, pushedTo, pullRequest } = landing;
  const unchecked = action === 'push' ? msg`unchecked` : msg`unchecked: worktree.check is not set`;
  const checked = check ? msg`checked with ${check}` : unchecked;
  const ci = pullRequest && msg`${pullRequest.url} is ${pullRequest.state}, CI: ${pullRequest.ci}`;
  const headlines: Record<Landing['state'], Words> = {
    queued: msg`waiting to land.`,
    running: msg`${step && DOINGS[step]}.`,
    landed: msg`landed as ${commit.slice(0, 7)} on ${base}, ${checked}.`,
    reverted: msg`reverted by ${commit.slice(0, 7)} on ${base}, ${checked}.`,
    pushed: sentences(msg`pushed to ${pushedTo?.remote}/${pushedTo?.branch}, ${checked}.`, ci),
    empty:
      action === 'revert' ? msg`nothing to revert on ${base}.` : msg`nothing to land on ${base}.`,
    conflict: msg`conflicts with ${base}.`,
    check_failed: msg`the check failed.`,
    hook_failed: msg`a git hook refused the commit.`,
    blocked: msg`your checkout is in the way.`,
    failed: msg`failed.`,
    interrupted: msg`interrupted.`,
    cancelled: msg`cancelled.`,
    handed_back: msg`handed back to the agent.`,
  };
  const lacksSetUp = landing.lacksSetUp && /_failed$/.test(state);
  return lacksSetUp ? msg`not landed, for lack of set-up.` : headlines[state];
}

function indented(files: string[]): string[] {
  return files.map((file) => `  ${file}`);
}

import type { Client, Landing } from '../../contract';
import { CoppiceError } from '../../core/errors';
import {
  onInterrupt,
  printAnswer,
  printError,
  printOutcome,
  printProgress,
} from './terminal-output';
import { inProject, type WorktreeFlags } from './worktree';

export interface LandFlags extends WorktreeFlags {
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

export function revert(name: string, flags: WorktreeFlags): Promise<void> {
  return showingSteps([name], flags, async (client, folder) => [
    await client.call('landing/revert', { folder, name }),
  ]);
}

export function update(name: string, flags: WorktreeFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const params = { folder, name, withMarkers: true };
    const { changed, conflicts } = await client.call('landing/update', params);
    if (conflicts.length === 0)
      return printOutcome(`${name} ${changed ? 'is now' : 'was already'} up to date.`);
    const problem = `Resolve the conflicts in ${name}, and land it:`;
    throw new CoppiceError('failed', [problem, ...indented(conflicts)].join('\n'));
  });
}

export function landings(flags: WorktreeFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const all = await client.call('landing/refresh', { folder });
    if (flags.json) return printAnswer(JSON.stringify(all));
    if (all.length === 0) printProgress('No worktree has a landing.');
    for (const landing of all) printOutcome(`${landing.name}: ${headline(landing)}`);
  });
}

function showingSteps(
  names: string[],
  flags: WorktreeFlags,
  work: (client: Client, folder: string) => Promise<Landing[]>,
): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const startedAt = Date.now();
    const shown = new Map<string, string>();
    const stop = await client.subscribe('landings', { folder }, ({ landings }) => {
      for (const { name, at, state, step } of landings) {
        const doing = state === 'handed_back' ? 'handed back to the agent' : step;
        if (at < startedAt || !names.includes(name) || !doing || shown.get(name) === doing)
          continue;
        shown.set(name, doing);
        printProgress(`${name}: ${doing}`);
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
    const verb = results[0]?.action === 'revert' ? 'reverted' : 'landed';
    throw new CoppiceError('failed', `Not ${verb}: ${failed.join(', ')}.`);
  });
}

function report(landing: Landing, { json }: WorktreeFlags): void {
  const { name, state, action, problem, files = [], output } = landing;
  const line = `${name}: ${headline(landing)}`;
  if (SUCCESS.test(state)) {
    if (!json) printOutcome(line);
    if (problem) printError(problem);
    return;
  }
  const isMendable = state === 'conflict' && action !== 'revert';
  const remedy = isMendable && `"coppice worktree update ${name}" puts the conflicts in its files.`;
  const lines = [`${line} ${problem ?? ''}`.trim(), ...indented(files), output, remedy];
  printError(lines.filter(Boolean).join('\n'));
}

export function headline(landing: Landing): string {
  const { state, step, base, commit = '', check, action, pushedTo, pullRequest } = landing;
  const unchecked = action === 'push' ? 'unchecked' : 'unchecked: worktree.check is not set';
  const checked = check ? `checked with ${check}` : unchecked;
  const ci = pullRequest && ` ${pullRequest.url} is ${pullRequest.state}, CI: ${pullRequest.ci}`;
  const headlines: Record<Landing['state'], string> = {
    queued: 'waiting to land.',
    running: `${step}.`,
    landed: `landed as ${commit.slice(0, 7)} on ${base}, ${checked}.`,
    reverted: `reverted by ${commit.slice(0, 7)} on ${base}, ${checked}.`,
    pushed: `pushed to ${pushedTo?.remote}/${pushedTo?.branch}, ${checked}.${ci ?? ''}`,
    empty: `nothing to ${action === 'revert' ? 'revert on' : 'land on'} ${base}.`,
    conflict: `conflicts with ${base}.`,
    check_failed: 'the check failed.',
    hook_failed: 'a git hook refused the commit.',
    blocked: 'your checkout is in the way.',
    failed: 'failed.',
    interrupted: 'interrupted.',
    cancelled: 'cancelled.',
    handed_back: 'handed back to the agent.',
  };
  const lacksSetUp = landing.lacksSetUp && /_failed$/.test(state);
  return lacksSetUp ? 'not landed, for lack of set-up.' : headlines[state];
}

function indented(files: string[]): string[] {
  return files.map((file) => `  ${file}`);
}

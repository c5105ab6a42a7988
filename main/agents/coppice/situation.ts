// What the model is told of its situation. The prompt has the facts as they were when it was
// written. It stays as it was sent, so a fact that changes comes again in a note.
import { noteMessage } from '../../core/messages';
import type { Mode } from '../../core/permissions';
import { untilAborted } from '../../core/timing';
import { triesCommands } from '../../engine/permissions/policy';
import type { Session } from '../../engine/session/session';
import { configurationOf } from '../../engine/workspace/context';
import { Workspace } from '../../engine/workspace/workspace';

type Facts = Record<string, string>;

const SITUATION_KEY = 'coppice.situation';
const LONGEST_CHECK = 200;
const MOST_NAMED_OPENINGS = 5;

const UNASKED: Record<Mode, string> = {
  plan: 'research only: edits are refused',
  ask: 'the user approves each call',
  review: 'the user approves edits and commands',
  edits: 'edits and sandboxed commands run unasked',
  agent: 'a judge allows edits and commands, or asks the user',
  auto: 'calls run unasked',
};

/** A worktree is checked by the settings of the project's own checkout, which are read once a run. */
const checks = new WeakMap<object, Promise<string | undefined>>();

/** As last told. */
export function toldSituation({ journal }: Session): Facts {
  return (journal.projection.state.get(SITUATION_KEY) ?? {}) as Facts;
}

/** Before each request. For the very first, it leaves the telling to the prompt. */
export async function updateSituation(session: Session, signal: AbortSignal): Promise<void> {
  const { journal } = session;
  const [before, now] = [toldSituation(session), await untilAborted(situationOf(session), signal)];
  const changed = Object.keys({ ...now, ...before }).filter((name) => before[name] !== now[name]);
  if (changed.length === 0) return;
  journal.append({ type: 'state', key: SITUATION_KEY, value: now });
  if (!journal.projection.epoch && Object.keys(before).length === 0) return;
  const lines = changed.map((name) => `${name}: ${now[name] ?? 'none'}`);
  const note = ['Your situation is now:', ...lines].join('\n');
  journal.append({ type: 'message', message: noteMessage(note) });
}

async function situationOf(session: Session): Promise<Facts> {
  const { workspace, handle, origin } = session;
  const { worktree } = workspace;
  const [check, isConfined] = await Promise.all([
    worktree && checkOf(workspace),
    workspace.sandbox.isExpected(),
  ]);
  const { mode } = handle.info();
  const lander = origin?.profile.kind === 'member' ? 'The lead' : 'The user';
  return {
    Folder: workspace.cwd,
    Mode: `${mode} (${UNASKED[mode]})`,
    Sandbox: sandboxOf(session, mode, isConfined),
    ...(worktree && {
      Worktree: `${worktree.branch}. ${lander} lands it on ${worktree.base}. Serve on $COPPICE_PORT`,
    }),
    ...(check && { Check: `\`${shortened(check)}\` must pass to land` }),
  };
}

function sandboxOf({ workspace, handle }: Session, mode: Mode, isConfined: boolean): string {
  const onlyLooking = 'only commands that just look, such as ls, cat and git log, run';
  if (!isConfined) return mode === 'plan' ? `none, so ${onlyLooking}` : 'none';
  const { allowWrite = [], allowedDomains = [] } = workspace.configuration.settings.sandbox ?? {};
  const network = `reach package registries${besides(allowedDomains)}; other hosts ask`;
  if (mode !== 'plan')
    return `commands write only here, in $TMPDIR${besides(allowWrite)} and caches, see no credentials, and ${network}`;
  return triesCommands(handle)
    ? `any command runs, but writes only in $TMPDIR. Commands see no credentials, and ${network}`
    : `on, and ${onlyLooking}`;
}

function besides(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED_OPENINGS);
  if (names.length > shown.length) shown.push(`${names.length - shown.length} more`);
  return shown.map((name) => `, ${name}`).join('');
}

function shortened(command: string): string {
  const line = command.trim();
  return line.length > LONGEST_CHECK ? `${line.slice(0, LONGEST_CHECK).toWellFormed()}…` : line;
}

function checkOf({ engine, projectId, projectFolder, configuration }: Workspace) {
  const check =
    checks.get(configuration) ??
    configurationOf(engine, projectId, projectFolder).then(
      ({ settings }) => settings.worktree?.check,
      // Running the check reports settings that cannot be read.
      () => undefined,
    );
  checks.set(configuration, check);
  return check;
}

import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isObject } from '../../core/json';
import { CoppiceError, msg } from '../../core/text/phrase';
import { inBatches, namesIn } from '../../platform/files/entries';
import { linesFrom } from '../../platform/files/lines';
import { shownAgentName } from './agent-names';
import { parseEntry, parseHeader, type Entry } from './entries';
import type { Journal } from './journal';
import { readLabel } from './labels';
import { readEdge } from './log';
import { SessionProjection } from './projection';

/** How a branch has ended. `lastEnd` is `undefined` if a run is going on, or was cut short. */
export type Ending = Pick<SessionProjection, 'lastEnd' | 'state' | 'choices' | 'messageCount'>;

/** What can be told about a session from the two ends of its log, and from its label. */
export interface SavedSession {
  id: string;
  path: string;
  cwd: string;
  title: string;
  archived: boolean;
  dismissed?: string;
  createdAt: number;
  worktreeCreatedAt?: number;
  agent?: string;
  updatedAt: number;
  /** Its state and choices are only those that were set near the end of the log. */
  ending: Ending;
  /** Only told of a session without a title. */
  holdsRestore: boolean;
}

/** Its value is the id of the `run_end` that Coppice's closing brought about, not the user's stop. */
const CLOSED_KEY = 'coppice.closedAt';
export const PLAN_KEY = 'coppice.plan';
export const FAILED_JOB_KEY = 'coppice.failedJob';

const EXTENSION = '.jsonl';
const EDGE_BYTES = 16_384;
const TITLE_WITHIN_BYTES = 1 << 20;
const ENDING_WITHIN_BYTES = 1 << 20;
const FILES_AT_ONCE = 16;

export function logPath(folder: string, id: string): string {
  return join(folder, id + EXTENSION);
}

export function sessionIdOf(fileName: string): string | undefined {
  return fileName.endsWith(EXTENSION) ? basename(fileName, EXTENSION) : undefined;
}

/** Newest first. */
export async function listSessions(folder: string): Promise<SavedSession[]> {
  const describe = (id: string) => describeSession(logPath(folder, id));
  const described = await inBatches(await sessionIds(folder), describe, FILES_AT_ONCE);
  const sessions = described.filter((session) => session !== undefined);
  return sessions.sort((a, b) => b.updatedAt - a.updatedAt);
}

/** The id of the one session whose id starts with `prefix`. */
export async function findSession(folder: string, prefix: string): Promise<string> {
  const matches = (await sessionIds(folder)).filter((id) => id.startsWith(prefix));
  const [only] = matches;
  if (only && matches.length === 1) return only;
  const problem = only
    ? msg`${matches.length} sessions start with "${prefix}". Give more of the id.`
    : msg`This project has no session "${prefix}". "coppice sessions list" shows them.`;
  throw new CoppiceError('usage', problem);
}

/** `undefined` for a file that cannot be read as a log, which must not hide the others. */
export async function describeSession(path: string): Promise<SavedSession | undefined> {
  const read = [readEdge(path, 'start', EDGE_BYTES), readEnding(path)] as const;
  const [start, end, info] = await Promise.all([...read, stat(path)]).catch(() => []);
  if (!start || !end || !info) return undefined;
  const id = basename(path, EXTENSION);
  const { header, intact } = parseHeader(start[0] ?? '', id);
  if (!intact && !start.some(parseEntry)) return undefined;
  const last = new SessionProjection(end);
  const { lastEnd, state, choices, messageCount } = last;
  const label = await readLabel(path);
  const title =
    label.title ??
    (last.title ||
      new SessionProjection(entriesOf(start)).title ||
      (info.size > EDGE_BYTES ? await firstTitle(path).catch(() => '') : ''));
  return {
    id,
    path,
    cwd: header.cwd,
    title,
    archived: label.archived ?? false,
    dismissed: label.dismissed,
    createdAt: header.createdAt || Math.floor(info.birthtimeMs),
    worktreeCreatedAt: header.worktreeCreatedAt,
    agent: header.agent && shownAgentName(header.agent),
    updatedAt: last.updatedAt || Math.floor(info.mtimeMs),
    ending: { lastEnd, state, choices, messageCount },
    // Choices alone never fill an edge, so a longer log holds more.
    holdsRestore: !title && (info.size > EDGE_BYTES || holdsRestore(end)),
  };
}

const entriesOf = (lines: string[]) => lines.flatMap((line) => parseEntry(line) ?? []);

/** Notices from between turns, such as those of landings, must not hide how the last one ended. */
async function readEnding(path: string): Promise<Entry[]> {
  for (let bytes = EDGE_BYTES; ; bytes *= 4) {
    const entries = entriesOf(await readEdge(path, 'end', bytes));
    const tells = entries.some(({ type }) => type === 'message' || type === 'run_end');
    const hasNotices = entries.some(({ type }) => type === 'notice');
    if (tells || !hasNotices || bytes >= ENDING_WITHIN_BYTES) return entries;
  }
}

/** Has the next process take the last turn for interrupted, and not for stopped. */
export async function noteClosing(journal: Journal): Promise<void> {
  const end = journal.log.branch.findLast((entry) => entry.type === 'run_end');
  if (end?.cause !== 'aborted') return;
  await journal.hold();
  journal.append({ type: 'state', key: CLOSED_KEY, value: end.id });
  await journal.letGo();
}

export function endedByClosing({ lastEnd, state }: Ending): boolean {
  return lastEnd !== undefined && 'id' in lastEnd && state.get(CLOSED_KEY) === lastEnd.id;
}

/** Whether its last request was made in plan mode, which has not been left since. */
export function isPlanning({ state, choices }: Ending): boolean {
  return Boolean(state.get(PLAN_KEY)) && (choices.mode ?? 'plan') === 'plan';
}

/** Release 0.1.0 did not note this, and took every reply in plan mode for a plan. */
export function hasProposedPlan({ state }: Pick<Ending, 'state'>): boolean {
  const plan = state.get(PLAN_KEY);
  return isObject(plan) && plan.isProposed !== false;
}

export function holdsRestore(entries: Iterable<Entry>): boolean {
  return [...entries].some(({ type }) => type === 'restore' || type === 'rewind');
}

/** What plugins log before the first message may fill the whole edge. */
async function firstTitle(path: string): Promise<string> {
  for await (const lines of linesFrom(path, 0)) {
    for (const { text, start } of lines) {
      if (start > TITLE_WITHIN_BYTES) return '';
      const entry = parseEntry(text);
      if (entry?.type === 'title') return entry.title;
    }
  }
  return '';
}

export async function sessionIds(folder: string): Promise<string[]> {
  return (await namesIn(folder)).flatMap((name) => sessionIdOf(name) ?? []);
}

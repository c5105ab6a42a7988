import { setImmediate as breathe } from 'node:timers/promises';
import type { Dispose } from '../../core/emitter';
import { wordsOf, type Words } from '../../core/text/phrase';
import { pageBefore, rowsOf } from '../../engine/session/pages';
import type { Session } from '../../engine/session/session';
import type { Row } from '../../engine/session/transcript';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { FindEvent } from './contract';
import { Query } from './query';
import { shownTexts } from './row-text';

const MOST_ROWS = 5000;

/** Counts a text in all of a conversation, and again in whatever is added to it. */
export function find(session: Session, text: string, emit: (event: FindEvent) => void): Dispose {
  const { journal, workspace, events } = session;
  const query = new Query(text);
  /** By the id of a row. A call that waits for its result keeps its place with a 0. */
  let counts = new Map<string, number>();
  let [hasMore, isWanted] = [false, true];
  let work = Promise.resolve();

  function countsIn(rows: Row[]): [string, number][] {
    const { tools } = workspace;
    return rows.flatMap((row) => {
      const texts = shownTexts(row, tools).filter((each) => query.phrase.test(each));
      const count = texts.reduce((sum, each) => sum + query.count(knownKeys.mask(each)), 0);
      const matters = count > 0 || counts.has(row.id) || (row.kind === 'tool' && !row.outcome);
      return matters ? [[row.id, count]] : [];
    });
  }

  async function countAll(): Promise<boolean> {
    const branch = [...journal.log.branch];
    let found: [string, number][] = [];
    let before: string | null | undefined;
    while (before !== null && found.length < MOST_ROWS && isWanted) {
      const { entries, earlier } = pageBefore(branch, before);
      found = countsIn(rowsOf(await journal.log.whole(entries), workspace.tools)).concat(found);
      before = earlier;
      await breathe();
    }
    [counts, hasMore] = [new Map(found), before !== null];
    return true;
  }

  function countMore(rows: Row[]): boolean {
    const changed = countsIn(rows).filter(([id, count]) => count !== counts.get(id));
    for (const [id, count] of changed) counts.set(id, count);
    return changed.length > 0;
  }

  function tell(problem: Words | null): void {
    const rows = [...counts].flatMap(([id, count]) => (count > 0 ? { id, count } : []));
    if (isWanted) emit({ type: 'snapshot', pattern: query.phrase.source, rows, hasMore, problem });
  }

  /** `step` returns whether anything has changed. */
  function inTurn(step: () => boolean | Promise<boolean>): void {
    work = work.then(step).then(
      (hasChanged) => (hasChanged ? tell(null) : undefined),
      (error: unknown) => tell(wordsOf(error)),
    );
  }

  inTurn(countAll);
  const stop = events.on((event) => {
    if (event.type === 'snapshot') inTurn(countAll);
    else if ('rows' in event) inTurn(() => countMore(event.rows));
  });
  return () => {
    isWanted = false;
    stop();
  };
}

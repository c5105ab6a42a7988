import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Emitter } from '../../core/emitter';
import { CoppiceError, joined, msg, wordsOf, type Words } from '../../core/text/phrase';
import type { ParamsOf } from '../../engine/api/define';
import type { Session } from '../../engine/session/session';
import { TITLE_PREFIX_KEY } from '../../engine/session/titles';
import { asNamePart, nameFrom } from '../../engine/workspace/worktree-names';
import { workingFolder, type Worktree } from '../../engine/workspace/worktree-records';
import { changedPaths } from '../../platform/git/history';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { Checks } from '../checks';
import { lastMove, type Landing, type LandingQueue } from '../landing';
import { costOf } from '../usage';
import { forkPoint, measure, type Repository } from '../worktrees';
import type { Progress } from '../worktrees/contract';
import type { Attempt, Race, raceCommands } from './contract';
import { RaceRecords, type Entrant, type RaceRecord } from './records';

const TEST_PATH =
  /(^|\/)(tests?|specs?|__tests__|e2e)\/|[._-](test|spec)\.\w+$|(^|\/)(test_[^/]*|conftest\.py|[^/]*Tests?\.\w+)$/;

/** One task, tried in several worktrees at once. */
export class Races {
  readonly changed = new Emitter();
  readonly records: RaceRecords;
  /** The attempts that this engine is seeing through, by name. */
  readonly #running = new Map<string, Promise<void>>();
  readonly #problems = new Map<string, Words>();
  readonly #flags = new Map<string, { commit: string; flags: Attempt['flags'] }>();

  constructor(
    private readonly repository: Repository,
    private readonly checks: Checks,
    private readonly queue: LandingQueue,
  ) {
    const folder = repository.engine.home.projectFolder(repository.worktrees.projectId);
    this.records = new RaceRecords(join(folder, 'races'));
  }

  async start(
    params: ParamsOf<(typeof raceCommands)['race/start']>,
    subfolder: string,
  ): Promise<RaceRecord> {
    const { prompt, mode, thinking, base, maxRequests, agents = [] } = params;
    const { worktrees, engine } = this.repository;
    // A mistyped model should cost no worktree.
    const configuration = await (await worktrees.mainWorkspace(subfolder)).reloadConfiguration();
    const models = await Promise.all(
      params.models.map((typed) => engine.models.fullName(typed, configuration)),
    );
    for (const model of new Set(models)) await engine.models.resolve(model, configuration);

    const id = randomBytes(4).toString('hex');
    const race: RaceRecord = {
      version: 1,
      id,
      prompt: knownKeys.maskAll(prompt),
      createdAt: Date.now(),
      attempts: [],
    };
    // Before any worktree, so that no attempt is ever seen without its race.
    await this.records.save(race);
    const sessions = new Map<string, Session>();
    const entrants = [...models, ...agents];
    for (const [index, model] of entrants.entries()) {
      const label = labelOf(entrants, index);
      const agent = index < models.length ? undefined : model;
      const name = `${nameFrom(race.prompt)}-${asNamePart(label)}`;
      const worktree = await worktrees.create({ name, orSimilar: true, subfolder, base, race: id });
      const project = { id: worktrees.projectId, name, folder: workingFolder(worktree) };
      const session = await engine.sessions.create(project, { agent });
      session.prefer({ model: agent ? undefined : model, mode, thinking });
      session.handle.setState(TITLE_PREFIX_KEY, label);
      session.options = { maxRequests };
      sessions.set(worktree.name, session);
      race.attempts.push({ name: worktree.name, model, sessionId: session.id });
      await this.records.save(race);
    }
    for (const [name, session] of sessions) {
      const attempt = this.#attempt(name, session, prompt)
        .catch((error: unknown) => void this.#problems.set(name, wordsOf(error)))
        .finally(() => this.#running.delete(name) && this.changed.emit());
      this.#running.set(name, attempt);
    }
    this.changed.emit();
    return race;
  }

  async result(id: string): Promise<Race> {
    const race = await this.records.get(id);
    await Promise.all(race.attempts.flatMap(({ name }) => this.#running.get(name) ?? []));
    return this.viewOf(race);
  }

  async viewOf({ id, prompt, createdAt, attempts: entrants }: RaceRecord): Promise<Race> {
    const views = await Promise.all(entrants.map((entrant) => this.#attemptView(entrant, id)));
    const attempts = ranked(views.filter((each) => each !== undefined));
    const finished = attempts.every(
      ({ status }) => !/preparing|working|approval|elsewhere|checking/.test(status),
    );
    return { id, prompt, createdAt, finished, attempts };
  }

  /** The others are archived only once the winner has landed. */
  async decide(id: string, winner: string | undefined): Promise<void> {
    const { worktrees } = this.repository;
    const { attempts } = await this.viewOf(await this.records.get(id));
    if (winner !== undefined) {
      if (!attempts.some(({ name }) => name === winner))
        throw CoppiceError.usage`${winner} is not in that race.`;
      const [landing] = await this.queue.land([winner], {});
      const history = landing ? await this.queue.landings.historyOf(landing) : [];
      // It may have been landed from its own title bar, or go to a protected base.
      const hadLanded = landing?.state === 'empty' && lastMove(history)?.state === 'landed';
      if (!hadLanded && landing?.state !== 'landed' && landing?.state !== 'pushed')
        throw CoppiceError.failed`${winner} did not land, so all attempts stay. ${whyNot(landing)}`;
    }
    for (const { name } of attempts.filter((attempt) => attempt.name !== winner)) {
      for (const session of worktrees.sessionsIn(await worktrees.store.get(name)))
        await session.stop();
      await this.checks.cancel(name);
      await worktrees.archive(name);
    }
    await this.records.delete(id);
    this.changed.emit();
  }

  async #attempt(name: string, session: Session, prompt: string): Promise<void> {
    await this.repository.worktrees.ready(name);
    let stop = () => {};
    const ended = new Promise<boolean>((resolve) => {
      stop = session.events.on(
        (event) => event.type === 'run_end' && resolve(event.end.cause !== 'aborted'),
      );
    });
    try {
      await session.send({ text: prompt, images: [] }, 'owner');
      if (await ended) await this.checks.run(name, { reuse: true });
    } finally {
      stop();
    }
  }

  /** `undefined` for an attempt that has been removed or archived. */
  async #attemptView(
    { name, model, sessionId }: Entrant,
    raceId: string,
  ): Promise<Attempt | undefined> {
    const { worktrees, progress: watch, engine } = this.repository;
    const worktree = await worktrees.store.records.find(name);
    if (worktree?.race !== raceId || worktree.state === 'archived') return undefined;
    const session = await engine.sessions.get(sessionId).catch(() => undefined);
    const watched = watch.isWatching
      ? watch.latest.find((each) => each.worktree.name === name)?.progress
      : undefined;
    const isPreparing = worktree.state === 'preparing';
    const progress = isPreparing
      ? undefined
      : (watched ?? (await measure(worktrees.store.git, worktree).catch(() => undefined)));
    const { check: command } =
      (await worktrees.mainWorkspace(worktree.subfolder)).configuration.settings.worktree ?? {};
    const check = await this.checks.viewOf({ worktree, progress }, command);

    const problem =
      this.#problems.get(name) ??
      worktree.problem ??
      session?.journal.projection.lastEnd?.error ??
      null;
    let status: Attempt['status'] = session?.summary.status ?? 'failed';
    if (isPreparing) status = (await worktrees.isSettingUp(name)) ? 'preparing' : 'interrupted';
    else if (status === 'idle' && problem) status = 'failed';
    else if (!session?.isRunning && (check.state !== 'idle' || this.#running.has(name)))
      status = 'checking';
    const { files = 0, added = 0, removed = 0 } = progress ?? {};
    return {
      name,
      model,
      sessionId,
      status,
      problem,
      passed: check.latest && !check.latest.stale ? check.latest.passed : null,
      files,
      added,
      removed,
      cost: session ? await costOf(session) : null,
      flags: progress && !session?.isRunning ? await this.#flagsOf(worktree, progress) : [],
    };
  }

  async #flagsOf(worktree: Worktree, { commit }: Progress): Promise<Attempt['flags']> {
    const known = this.#flags.get(worktree.name);
    if (known?.commit === commit) return known.flags;
    const { git } = this.repository.worktrees.store;
    const start = await forkPoint(git, worktree, commit);
    const flags = flagsFor(await changedPaths(git, start, commit));
    this.#flags.set(worktree.name, { commit, flags });
    return flags;
  }
}

/** An attempt's model, with no more of its name than tells it from the others, or with a number. */
function labelOf(models: string[], index: number): string {
  const short = (model: string) => model.replace(/.*\//, '');
  const model = models[index] ?? '';
  const label = models.some((each) => each !== model && short(each) === short(model))
    ? model
    : short(model);
  const same = models.flatMap((each, at) => (each === model ? [at] : []));
  return same.length > 1 ? `${label} #${same.indexOf(index) + 1}` : label;
}

function whyNot(landing: Landing | undefined): Words {
  const { state, base, problem = '', files = [] } = landing ?? {};
  if (state === 'empty') return msg`It adds nothing to ${base}.`;
  const reason = state === 'conflict' ? msg`It conflicts with ${base} in:` : problem;
  return joined([reason, ...files], '\n  ');
}

function flagsFor(changedPaths: string[]): Attempt['flags'] {
  if (changedPaths.length === 0) return ['changed_nothing'];
  return changedPaths.some((path) => TEST_PATH.test(path)) ? ['touched_tests'] : [];
}

/** By result, then by the size of the diff, then by cost. The empty diff is the smallest, and no solution. */
function ranked(attempts: Attempt[]): Attempt[] {
  const keyOf = ({ flags, passed, status, added, removed, cost }: Attempt) => [
    Number(flags.includes('changed_nothing')),
    passed === null ? 1 : passed ? 0 : 2,
    Number(status !== 'done'),
    added + removed,
    cost ?? Number.MAX_VALUE,
  ];
  return attempts.toSorted((a, b) => {
    const other = keyOf(b);
    const differences = keyOf(a).map((value, index) => value - (other[index] ?? 0));
    return differences.find(Boolean) ?? 0;
  });
}

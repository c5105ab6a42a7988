import { CoppiceError, joined, msg, sentences, wordsOf, type Words } from '../../core/text/phrase';
import { listed } from '../../engine/session/checkpointing/shortfalls';
import { branchOf } from '../../engine/workspace/worktree-names';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { changedPaths, isAncestor, linesBetween } from '../../platform/git/history';
import { forkPoint, startPoint, type ProjectWorktrees } from '../worktrees';
import { advance, checkoutOf, keepUnstored, refuseIfInTheWay } from './advance';
import { baseTip, catchUp, committerIn, commitWork, taskIn, whileIdle } from './checkouts';
import { hooksOf, refuseConflicts, remarksOn } from './commit';
import { lastMove, type LandingHistory } from './history';
import type { Landing } from './journal';
import { receiverOf } from './landed';
import { filesWithMarkers } from './markers';
import { baseSide, groundOf, mergeCommits, withoutLanding, type Merged } from './merging';
import { combinedMessage, plainMessage } from './messages';
import { openPullRequest, push, pushAddress, pushRemote } from './pull-requests';
import { buildAndCheck, type Candidate } from './scratch';
import { Setback } from './setback';
import { bringSubmoduleCommits, followSubmodules, refuseNestedWork } from './submodules';

type Plan = Merged & Pick<Candidate, 'merged' | 'message'>;

const MOST_TRIES = 5;

/** One landing's way from the worktree to the base. It runs while the queue is its own. */
export class Attempt {
  readonly #project: ProjectWorktrees;
  readonly #git: Git;
  #history: Landing[] = [];
  #remarks: Words[] = [];
  /** Where the work left the base, or the base's remote. */
  #start: string | undefined;

  constructor(
    private readonly landings: LandingHistory,
    public landing: Landing,
    private readonly signal: AbortSignal,
    private readonly wishes: { message?: string; landsToo?: Worktree[] } = {},
  ) {
    this.#project = landings.repository.worktrees;
    this.#git = landings.repository.worktrees.store.git;
  }

  async report(changes: Partial<Landing>): Promise<void> {
    const remarks = /^(landed|pushed|empty)$/.test(changes.state ?? '') ? this.#remarks : [];
    const problem = joined([changes.problem ?? [], remarks].flat(), '\n') || this.landing.problem;
    this.landing = await this.landings.save({ ...this.landing, ...changes, problem });
  }

  /** Rejects with the reason if it does not land. */
  async run(): Promise<void> {
    const { action } = this.landing;
    this.#history = await this.landings.historyOf(this.landing);
    if (action === 'revert') return this.#revert();
    const worktree = await this.#worktree();
    await this.report({ state: 'running', step: 'committing' });
    if (action === 'land') await this.#readyReceiver();
    const work = await whileIdle(this.#project, worktree, this.signal, async (committer, now) => {
      await refuseNestedWork(committer.git, now.prepared);
      this.#remarks = await remarksOn(committer.git, now);
      return commitWork(this.#project, now, committer, this.wishes.message);
    });
    const start = (this.#start = await forkPoint(this.#git, worktree, work));
    const own = this.#git.at(worktree.path);
    const { gitSteps } = this.#project.store;
    await bringSubmoduleCommits(gitSteps, { own: this.#git, inner: own }, start, work);
    // The worktree's own attributes say which files may quote markers.
    refuseConflicts(await filesWithMarkers(own, work, [start]));
    this.landing = { ...this.landing, work };
    const summary = this.wishes.message ?? (await this.#summary(worktree, start, work));
    const plan = (base: string) => this.#plan(worktree, base, work, summary);
    return action === 'land' ? this.#land(plan) : this.#propose(worktree, work, summary, plan);
  }

  #worktree(): Promise<Worktree> {
    return this.#project.store.current(this.landing);
  }

  /** The base may be the branch of another worktree, as a member's is its lead's. */
  async #readyReceiver(): Promise<void> {
    const { landsToo = [], message } = this.wishes;
    const receiver = receiverOf(this.landing, await this.#project.store.records.list());
    if (!receiver) return;
    const { name, path } = receiver;
    // It would come back without the work, and still count as landed.
    if (!(await isThere(path)))
      throw CoppiceError.failed`It lands in ${name}, which is not checked out. Restore that first.`;
    if (!landsToo.some((each) => each.name === name)) return;
    // Its uncommitted files could be in the way. What keeps them so, its own landing will report.
    await whileIdle(this.#project, receiver, this.signal, async (committer, now) => {
      await refuseNestedWork(committer.git, now.prepared);
      await commitWork(this.#project, now, committer, message);
    }).catch(() => undefined);
  }

  async #revert(): Promise<void> {
    const { name, base } = this.landing;
    const last = lastMove(this.#history);
    if (last?.state !== 'landed' || !last.commit)
      throw CoppiceError.failed`${name} has no landing to revert.`;
    if (!(await isAncestor(this.#git, last.commit, await baseTip(this.#git, base))))
      throw CoppiceError.failed`The landing ${last.commit} is no longer on ${base}.`;
    const subject = await this.#git.line(['log', '-1', '--format=%s', last.commit, '--']);
    const message = `Revert "${subject}"\n\nThis reverts commit ${last.commit}.`;
    this.landing = { ...this.landing, work: last.work, uncommitted: last.uncommitted };
    return this.#land(async (tip) => ({
      ...(await withoutLanding(this.#git, tip, last)),
      message,
    }));
  }

  async #land(plan: (base: string) => Promise<Plan>): Promise<void> {
    const { base, action } = this.landing;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const before = await baseTip(this.#git, base);
      const commit = await this.#build(before, plan);
      if (!commit) return;
      this.signal.throwIfAborted();
      // Work that was discarded during its check is no longer wanted.
      if (action === 'land') await this.#worktree();
      // From here on, recovery can tell whether it landed, and finish it.
      const uncommitted = action === 'revert' ? this.landing.uncommitted : undefined;
      await this.report({ step: 'advancing', commit, uncommitted });
      const [move, { gitSteps }] = [{ base, before, commit }, this.#project.store];
      const copied = await keepUnstored(this.#git, move, this.landings.journal.folder);
      const givenBack = uncommitted && (await this.#remarkOn(uncommitted));
      const problem = sentences(copied, givenBack) || undefined;
      const save = (taken: Partial<Landing>) => this.report(taken);
      if (!(await advance(this.#git, gitSteps, { ...move, action, uncommitted }, save))) continue;
      // It has landed, whatever comes of these.
      await followSubmodules(this.#git, gitSteps, move);
      const outcome = { state: action === 'revert' ? 'reverted' : 'landed', problem } as const;
      await this.report(outcome).catch(() => (this.landing = { ...this.landing, ...outcome }));
      await Promise.allSettled([this.#afterMerge(), this.#catchUp()]);
      return;
    }
    throw CoppiceError.failed`${base} moved during each of ${MOST_TRIES} checks.`;
  }

  async #remarkOn(uncommitted: string[]): Promise<Words> {
    const { base, work } = this.landing;
    const files = listed(uncommitted);
    return (await checkoutOf(this.#git, base))
      ? msg`The uncommitted changes that it began from are uncommitted again: ${files}.`
      : msg`${base} is not checked out, so the uncommitted changes that it began from stay in the commit ${work?.slice(0, 7)}: ${files}.`;
  }

  /** The checked commit, or `undefined` if it would change nothing. */
  async #build(before: string, plan: (base: string) => Promise<Plan>) {
    const { base, subfolder, action } = this.landing;
    const start = action === 'land' ? this.#start : undefined;
    const upstream = start && !(await isAncestor(this.#git, start, before)) ? start : undefined;
    await this.report({ state: 'running', step: 'merging', before, upstream, commit: undefined });
    // The remote's commits stay what they are: a squash must not swallow them.
    const onto = upstream && (await isAncestor(this.#git, before, upstream)) ? upstream : before;
    const { conflicts, ...merged } = await plan(onto);
    if (onto === before) merged.merged ??= upstream;
    if (conflicts.length > 0) {
      const problem = msg`${base} is as it was.`;
      throw new Setback({ state: 'conflict', problem, files: conflicts });
    }
    const { tree: ground } = await groundOf(this.#git, this.landing);
    if (merged.tree === ground) return void (await this.report({ state: 'empty' }));
    this.landing = { ...this.landing, lines: await linesBetween(this.#git, ground, merged.tree) };
    // Asked before the check too, which may take long.
    const checkout = action === 'pull_request' ? undefined : await checkoutOf(this.#git, base);
    if (checkout) await refuseIfInTheWay(checkout, before, merged.tree);
    const settings = await this.#project.settings(subfolder);
    await this.#refuseToSkipCheck();
    const candidate = { ...merged, onto, subfolder, settings };
    return buildAndCheck(this.#project, candidate, this.signal, (changes) => this.report(changes));
  }

  /** A project that has a check must not land unchecked just because nobody was asked to trust it. */
  async #refuseToSkipCheck(): Promise<void> {
    const workspace = await this.#project.mainWorkspace(this.landing.subfolder);
    const { settings, trust } = workspace.configuration;
    if (settings.worktree?.check || trust?.state !== 'waiting') return;
    if (!trust.items.some(({ name }) => name === 'worktree.check')) return;
    const remedy = msg`Trust or decline its settings in the window, or pass --trust-project.`;
    throw CoppiceError.failed`The project's worktree.check is not trusted yet. ${remedy}`;
  }

  async #plan(worktree: Worktree, base: string, tip: string, summary: string): Promise<Plan> {
    const side = await baseSide(this.#git, { base, tip, last: lastMove(this.#history) });
    const { tree, conflicts } = await mergeCommits(this.#git, side.commit, tip);
    const result = { tree, conflicts: [...new Set([...side.conflicts, ...conflicts])] };
    if (this.landing.method === 'squash') return { ...result, message: summary };
    const message = this.wishes.message ?? `Merge branch '${worktree.branch}'\n\n${summary}`;
    return { ...result, merged: tip, message };
  }

  async #summary(worktree: Worktree, start: string, work: string): Promise<string> {
    const last = lastMove(this.#history);
    const landed = last?.state === 'landed' && last.work ? [`^${last.work}`] : [];
    const log = ['log', '-z', '-100', '--no-merges', '--reverse', '--ignore-missing'];
    const range = [work, `^${start}`, ...landed];
    const messages = await this.#git.fields([...log, '--format=%B', ...range, '--']);
    const files = await changedPaths(this.#git, start, work);
    return combinedMessage(messages, plainMessage(await taskIn(this.#project, worktree), files));
  }

  async #propose(
    worktree: Worktree,
    work: string,
    message: string,
    plan: (base: string) => Promise<Plan>,
  ): Promise<void> {
    const { base, name, action } = this.landing;
    const remote = await pushRemote(this.#git, base);
    const { commit: before } = await startPoint(this.#git, { base, fetch: true });
    if (action === 'push' && (await isAncestor(this.#git, work, before)))
      return this.report({ state: 'empty' });
    const commit = action === 'push' ? work : await this.#build(before, plan);
    if (!commit) return;

    const branch = action === 'push' ? worktree.branch : branchOf(name);
    const earlier = this.#history.flatMap((each) =>
      each.action === 'pull_request' && each.pushedTo ? (each.commit ?? []) : [],
    );
    await this.report({ step: 'pushing', before, commit, pushedTo: { remote, branch } });
    await push(this.#git, { remote, branch, commit, earlier }, this.signal);
    const { environment } = this.landings.repository.engine;
    const forge = { cwd: this.#git.cwd, environment, signal: this.signal };
    const address = await pushAddress(this.#git, remote);
    const outcome = await openPullRequest(forge, { base, branch, address, message }).then(
      (pullRequest) => ({ pullRequest }),
      (error: unknown) => ({ problem: msg`No pull request was opened: ${wordsOf(error)}` }),
    );
    await this.report({ state: 'pushed', ...outcome });
  }

  async #afterMerge(): Promise<void> {
    const { base, subfolder } = this.landing;
    const checkout = await checkoutOf(this.#git, base);
    if (checkout?.cwd !== this.#git.cwd) return;
    const workspace = await this.#project.mainWorkspace('');
    const settings = await this.#project.settings(subfolder);
    const runHook = await hooksOf(committerIn(workspace, this.#git.cwd, settings, this.signal));
    await runHook('post-merge', '0');
  }

  async #catchUp(): Promise<void> {
    const { state, method } = this.landing;
    if (state === 'landed' && method === 'merge') return;
    await catchUp(this.#project, this.landings.updates, await this.#worktree(), this.landing);
  }
}

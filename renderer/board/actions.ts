// All that can be done with an agent and its work. Its standing names the one that comes next.
import type { AgentSummary, NextAction, WorktreeView } from '../backend/contract';
import { checkOf } from '../checks/checks';
import { hasFailed, isUnderWay, land, landingOf } from '../landing/landings';
import { t } from '../locale';
import { isBusy } from '../projects/overview.svelte';
import type { Services } from '../ui/services';
import type { Agents } from './context';

export type WorkDialog = 'commit' | 'land' | 'pull_request' | 'push' | 'revert' | 'check';

export interface Action {
  id?: NextAction;
  label: string;
  run: () => unknown;
}

export interface Subject {
  agent: AgentSummary;
  folder: string;
  worktree: WorktreeView | undefined;
  openDialog: (dialog: WorkDialog) => void;
}

type Offer = Action | false | undefined;

/** For a card. The conversation has these by itself. */
export function turnActions(
  services: Services,
  agents: Agents,
  { agent, folder, worktree }: Subject,
): Action[] {
  const { backend } = services;
  const { id: sessionId, standing, canContinue, awaitsFirstRun, status } = agent;
  const { next, column, lines } = standing;
  const open = () => agents.open(sessionId);
  const goOn = () => backend.call('session/continue', { sessionId });
  const isOwner = !backend.guest;
  // A plugin's question is for the owner alone, and the agent's for whoever may drive it.
  const mayAnswer =
    isOwner || (backend.may('session/send') && (!!agent.question || agent.awaitsReply));
  const offers: Offer[] = [
    next === 'answer' && mayAnswer && { id: next, label: t.board.answer, run: open },
    next === 'read_plan' && { id: next, label: t.board.readPlan, run: open },
    next === 'continue' &&
      backend.may('session/continue') && {
        id: next,
        label: status === 'failed' && !canContinue ? t.common.tryAgain : t.board.continue,
        run: goOn,
      },
    next === 'check_model' &&
      isOwner && { id: next, label: t.conversation.setUp, run: () => services.openSettings() },
    next === 'set_up' &&
      isOwner && {
        id: next,
        label: t.common.tryAgain,
        run: () => backend.call('session/setUp', { sessionId }),
      },
    next === 'set_up' &&
      isOwner &&
      awaitsFirstRun &&
      worktree?.state === 'failed' && { label: t.board.startAnyway, run: goOn },
    next === 'restore' &&
      isOwner &&
      worktree && {
        id: next,
        label: t.worktrees.restore,
        run: () => backend.call('worktree/ready', { folder, name: worktree.name }),
      },
    (!!lines?.files || (next === 'review' && agents.figures.of(agent)?.lines?.files !== 0)) && {
      id: 'review',
      label: t.board.review,
      run: () => agents.review(sessionId),
    },
    // Work that can still land leaves the board by landing, or with its worktree.
    isOwner &&
      column !== 'working' &&
      !isBusy(agent) &&
      (column === 'landed' || !lines?.files) && {
        label: t.board.dismiss,
        run: () => (agents.attention.see(sessionId), backend.call('board/dismiss', { sessionId })),
      },
  ];
  return offers.filter((each) => !!each);
}

export function workActions(
  services: Services,
  { agent, folder, worktree, openDialog }: Subject,
): Action[] {
  const { backend, toasts } = services;
  if (!worktree || !backend.may('landing/land')) return [];
  const { next, lines, state } = agent.standing;
  const target = { folder, name: worktree.name };
  const landing = landingOf(backend, folder, worktree);
  const cancel = () => backend.call('landing/cancel', target);
  if (isUnderWay(landing)) return [{ label: t.landing.cancel, run: cancel }];
  const check = checkOf(backend, folder, worktree.name);
  const isStuck = state === 'not_landed';
  // What failed as a pull request is tried again as one.
  const way =
    isStuck && (landing?.action === 'pull_request' || landing?.action === 'push')
      ? { action: landing.action, method: landing.method }
      : {};
  const isUsable = /ready|failed/.test(worktree.state);
  // What was only pushed can still be landed, or be offered as a pull request.
  const isOnlyPushed = landing?.state === 'pushed' && landing.pullRequest?.state !== 'merged';
  const mayLand =
    isUsable &&
    !isBusy(agent) &&
    (next === 'land' || !!lines?.files) &&
    (isOnlyPushed || !/^(landed|handed_on)$/.test(state));

  async function update(withMarkers: boolean) {
    const { changed, conflicts } = await backend.call('landing/update', { ...target, withMarkers });
    if (conflicts.length === 0)
      toasts.note(t.landing[changed ? 'updated' : 'upToDate'](worktree?.base ?? ''));
    else if (withMarkers) toasts.note(t.landing.markersLeft(conflicts));
  }

  /** Runs the check even with no command known, since the settings may have one by now. */
  function runCheck() {
    if (!check?.command) openDialog('check');
    return backend.call('check/run', target);
  }

  const opening = (dialog: WorkDialog, label: string) => ({ label, run: () => openDialog(dialog) });
  const offers: Offer[] = [
    next === 'hand_back' && {
      id: next,
      label: t.landing.handBack,
      run: () => backend.call('landing/handBack', target),
    },
    next === 'hand_back_check' && {
      id: next,
      label: t.landing.handBack,
      run: () => backend.call('check/handBack', target),
    },
    isStuck &&
      landing?.state === 'conflict' &&
      landing.action !== 'revert' && { label: t.landing.resolveMyself, run: () => update(true) },
    mayLand && {
      id: 'land',
      label: isStuck && landing?.action !== 'update' ? t.landing.again : t.landing.land,
      run: () => land(services, { folder, names: [worktree.name], ...way }),
    },
    mayLand && opening('land', t.landing.withOptions),
    mayLand && opening('pull_request', t.landing.asPullRequest),
    mayLand && opening('push', t.landing.push),
    isUsable && opening('commit', t.commit.open),
    isUsable && { label: t.landing.update(worktree.base), run: () => update(false) },
    isUsable && check?.state === 'idle' && { label: t.checks.run, run: runCheck },
    !!check &&
      (!!check.latest || check.state !== 'idle') && {
        id: 'show_check',
        ...opening('check', t.checks.output),
      },
    landing?.pullRequest?.state === 'open' && {
      label: t.landing.refresh,
      run: () => backend.call('landing/refresh', { folder }),
    },
    landing?.revertible && opening('revert', t.landing.revertOpen),
    isStuck && hasFailed(landing) && { label: t.landing.putAway, run: cancel },
  ];
  return offers.filter((each) => !!each);
}

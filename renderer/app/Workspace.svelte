<!-- One session: its conversation, and the panes beside it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { isInWorktree } from '../board/board.svelte';
  import StandingBar from '../board/StandingBar.svelte';
  import { Changes } from '../changes/changes.svelte';
  import type { Session } from '../conversation/session.svelte';
  import { fileLinksOf } from '../files/tabs.svelte';
  import { t } from '../locale';
  import { makeWayForChoice } from '../models/first-run.svelte';
  import { revealBrowsing } from '../preview/reveal.svelte';
  import ConflictNote from '../review/ConflictNote.svelte';
  import Proposals from '../sharing/Proposals.svelte';
  import Watchers from '../sharing/Watchers.svelte';
  import { provideFileLinks } from '../ui/file-links';
  import { messageOf } from '../ui/format';
  import Placeholder from '../ui/Placeholder.svelte';
  import { provideTimeTravel } from '../undo/time-travel';
  import DevServer from '../worktrees/DevServer.svelte';
  import GoneNotice from '../worktrees/GoneNotice.svelte';
  import WorktreeNotice from '../worktrees/WorktreeNotice.svelte';
  import { belongsTo, worktreeOf, worktreesOf } from '../worktrees/worktrees.svelte';
  import type { App } from './app.svelte';
  import { slotsIn, type Slot } from './arrangement';
  import ConversationPane from './ConversationPane.svelte';
  import LazyRowView from './LazyRowView.svelte';
  import PaneFrame from './PaneFrame.svelte';
  import { panesOf } from './panes';
  import TitleBar from './TitleBar.svelte';

  const props: { app: App; session: Session; seat: Slot } = $props();
  // Another session gets another instance of this component.
  const { app, session, seat } = untrack(() => ({ ...props }));
  const { layout } = app;
  const changes = new Changes(app.backend, session.id);
  const title = $derived(
    app.navigator.overview.session(session.id)?.title || t.conversation.untitled,
  );
  const summary = $derived(app.navigator.overview.session(session.id));
  const project = $derived(app.navigator.overview.project(summary?.projectId));
  const folder = $derived(project?.folder ?? '');
  const worktree = $derived(
    summary && folder ? worktreeOf(app.backend, folder, summary) : undefined,
  );
  const isUnlisted = $derived(
    !!summary &&
      !!folder &&
      isInWorktree(summary) &&
      !worktree &&
      !!worktreesOf(app.backend, folder),
  );
  /** Whether the worktree is gone. Its path may be another's by now, whose files must not show. */
  let isGone = $state(false);
  const panes = $derived(panesOf(app));
  /** Of two agents side by side, only this one has the title bar and the other panes. */
  const isActive = $derived(app.session === session);
  const open = $derived(
    panes.filter(({ id }) => layout.tabbed || slotsIn(layout.open).includes(id)),
  );

  provideTimeTravel({
    restore: (target) => app.previewRestore(target),
    fork: (entryId) => void app.fork(entryId).catch(app.toasts.report),
  });

  provideFileLinks(fileLinksOf(app, session));

  function quote(heading: string, text: string) {
    app.draftOf(session.id).quote(heading, text);
    layout.show('conversation');
    app.focusConversation();
  }

  $effect(() => {
    isGone = false;
    if (!isUnlisted) return;
    // The live list lags behind a worktree that has just been made.
    void app.backend.call('worktree/list', { folder }).then(
      (all) => (isGone = isUnlisted && !all.some((each) => summary && belongsTo(summary, each))),
      () => undefined,
    );
  });
  $effect(() => {
    if (!summary || session.busy || changes.state?.state !== 'ready') return;
    app.figures.noteFiles(summary.cwd, changes.files.map(({ version }) => version).join());
  });

  $effect.pre(() => (isGone && isActive ? layout.clear() : undefined));
  makeWayForChoice(session, layout);
  revealBrowsing(session, app);
  void session.glimpse();
  $effect(() => session.follow());
  $effect(() => (isActive ? changes.follow() : undefined));
</script>

{#if isActive}<TitleBar
    {layout}
    {title}
    {panes}
    branch={!isGone && changes.state?.state === 'ready' ? changes.state.branch : null}
  >
    <Watchers sessionId={session.id} />
    {#if summary}
      <StandingBar agent={summary} {folder} {worktree}>
        {#if worktree}
          <ConflictNote {folder} {worktree} />
          <DevServer {folder} {worktree} onstart={() => layout.show('terminal')} />
        {/if}
      </StandingBar>
    {/if}
  </TitleBar>{/if}
{#snippet notices()}
  {#if worktree}<WorktreeNotice
      sessionId={session.id}
      {folder}
      {worktree}
      onmanage={() => app.openDialog('worktrees', project)}
    />{/if}
  {#if isGone && summary}
    <GoneNotice {folder} session={summary} onopen={(id) => app.open(id)} />
  {/if}
  <Proposals sessionId={session.id} />
{/snippet}
<PaneFrame {app} place={seat}>
  {#if session.problem}
    <Placeholder kind="error" title={t.conversation.cannotOpen} text={session.problem} />
  {:else if session.state?.hosted?.program}
    <LazyRowView
      load={() => import('./ProgramPane.svelte')}
      props={{ app, session, current: session.state, children: notices }}
    >
      {#snippet failed(error)}<Placeholder kind="error" title={messageOf(error)} />{/snippet}
    </LazyRowView>
  {:else if session.state || session.rows.length > 0}
    <ConversationPane {app} {session} current={session.state} warnings={worktree?.warnings ?? []}>
      {@render notices()}
    </ConversationPane>
  {:else}
    <Placeholder kind="loading" title={t.common.loading} />
  {/if}
</PaneFrame>
{#each isActive ? open : [] as pane (pane.id)}
  {const view = $derived(layout.panes.get(pane.id))}
  <PaneFrame {app} place={pane.id} background={pane.background}>
    {#if view && !isGone && !session.problem}
      <LazyRowView load={pane.load} props={pane.props({ session, changes, quote, view })}>
        {#snippet failed(error)}<Placeholder kind="error" title={messageOf(error)} />{/snippet}
      </LazyRowView>
    {/if}
  </PaneFrame>
{/each}

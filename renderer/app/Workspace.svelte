<!-- One session: its conversation, and the panes beside it. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { isInWorktree } from '../board/board.svelte';
  import StandingBar from '../board/StandingBar.svelte';
  import { Changes } from '../changes/changes.svelte';
  import type { Session } from '../conversation/session.svelte';
  import { t } from '../locale';
  import { makeWayForChoice } from '../models/first-run.svelte';
  import ConflictNote from '../review/ConflictNote.svelte';
  import Proposals from '../sharing/Proposals.svelte';
  import Watchers from '../sharing/Watchers.svelte';
  import { provideFileLinks } from '../ui/file-links';
  import Placeholder from '../ui/Placeholder.svelte';
  import Splitter from '../ui/Splitter.svelte';
  import { provideTimeTravel } from '../undo/time-travel';
  import DevServer from '../worktrees/DevServer.svelte';
  import GoneNotice from '../worktrees/GoneNotice.svelte';
  import WorktreeNotice from '../worktrees/WorktreeNotice.svelte';
  import { belongsTo, worktreeOf, worktreesOf } from '../worktrees/worktrees.svelte';
  import type { App } from './app.svelte';
  import ConversationPane from './ConversationPane.svelte';
  import { panesOf } from './panes';
  import SidePanes from './SidePanes.svelte';
  import TitleBar from './TitleBar.svelte';

  const props: { app: App; session: Session } = $props();
  // Another session gets another instance of this component.
  const { app, session } = untrack(() => ({ ...props }));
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
  const shown = $derived(isGone ? [] : panes.filter(({ id }) => layout.shows(id)));
  const share = $derived(layout.conversationShare(shown.length));

  provideTimeTravel({
    restore: (target) => app.previewRestore(target),
    fork: (entryId) => void app.fork(entryId).catch(app.toasts.report),
  });

  if (app.backend.may('editor/open'))
    provideFileLinks({
      // Without an answer, a path is only text.
      existing: (paths) =>
        app.backend.call('editor/existing', { sessionId: session.id, paths }).catch(() => []),
      open: ({ path, line }) => void changes.openInEditor(path, line).catch(app.toasts.report),
    });

  async function quote(heading: string, text: string) {
    app.draftOf(session.id).quote(heading, text);
    layout.show('conversation');
    await tick();
    app.conversation?.focus();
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

  makeWayForChoice(session, layout);
  void session.glimpse();
  $effect(() => session.follow());
  $effect(() => changes.follow());
</script>

<TitleBar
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
</TitleBar>
{#if session.problem}
  <Placeholder kind="error" title={t.conversation.cannotOpen} text={session.problem} />
{:else}
  <div class="panes">
    {#if layout.shows('conversation') || shown.length === 0}
      <section style:flex={shown.length > 0 ? `0 0 ${share.value * 100}%` : 1}>
        {#if session.state || session.rows.length > 0}
          <ConversationPane
            {app}
            {session}
            current={session.state}
            warnings={worktree?.warnings ?? []}
          >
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
          </ConversationPane>
        {:else}
          <Placeholder kind="loading" title={t.common.loading} />
        {/if}
      </section>
      {#if shown.length > 0}
        <Splitter
          label={t.panes.resize(t.panes.conversation)}
          onmove={(_offset, moved) => layout.resize(share, moved)}
        />
      {/if}
    {/if}
    {#if shown.length > 0}
      <SidePanes {layout} {shown} context={{ session, changes, quote }} />
    {/if}
  </div>
{/if}

<style>
  .panes,
  section {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  section {
    flex-direction: column;
  }
</style>

<!-- One session: conversation, changes and terminal side by side. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { RestoreResult } from '../backend/contract';
  import { isInWorktree } from '../board/board.svelte';
  import { Changes } from '../changes/changes.svelte';
  import ChangesPane from '../changes/ChangesPane.svelte';
  import CheckControls from '../checks/CheckControls.svelte';
  import type { Session } from '../conversation/session.svelte';
  import LandingControls from '../landing/LandingControls.svelte';
  import { t } from '../locale';
  import ConflictNote from '../review/ConflictNote.svelte';
  import Proposals from '../sharing/Proposals.svelte';
  import Watchers from '../sharing/Watchers.svelte';
  import TerminalPane from '../terminals/TerminalPane.svelte';
  import { provideFileLinks } from '../ui/file-links';
  import Placeholder from '../ui/Placeholder.svelte';
  import Splitter from '../ui/Splitter.svelte';
  import RestoreDialog from '../undo/RestoreDialog.svelte';
  import { provideTimeTravel } from '../undo/time-travel';
  import DevServer from '../worktrees/DevServer.svelte';
  import GoneNotice from '../worktrees/GoneNotice.svelte';
  import WorktreeNotice from '../worktrees/WorktreeNotice.svelte';
  import { belongsTo, worktreeOf, worktreesOf } from '../worktrees/worktrees.svelte';
  import WorktreesDialog from '../worktrees/WorktreesDialog.svelte';
  import type { App } from './app.svelte';
  import ConversationPane from './ConversationPane.svelte';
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
  let managing = $state(false);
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
  /** Its path may be another worktree's by now, whose files are not this conversation's to show. */
  let isGone = $state(false);
  const both = $derived(layout.shows('changes') && layout.shows('terminal'));
  const hasSide = $derived(!isGone && (layout.shows('changes') || layout.shows('terminal')));
  const cwd = $derived(session.state?.cwd);

  provideTimeTravel({
    restore: (target) => (app.restoring = target),
    fork: (entryId) => void app.fork(entryId).catch(app.toasts.report),
  });

  if (app.backend.may('editor/open'))
    provideFileLinks({
      // Without an answer, a path is only text.
      existing: (paths) =>
        app.backend.call('editor/existing', { sessionId: session.id, paths }).catch(() => []),
      open: ({ path, line }) => void changes.openInEditor(path, line).catch(app.toasts.report),
    });

  async function quote(text: string) {
    app.draftOf(session.id).quote(t.terminal.quoted, text);
    layout.show('conversation');
    await tick();
    app.conversation?.focus();
  }

  function restored({ draft, queued, regained }: RestoreResult) {
    const composed = app.draftOf(session.id);
    if (regained) composed.withdraw(regained);
    composed.restore(draft ? [draft, ...queued] : queued);
    app.restoring = undefined;
    void tick().then(() => app.conversation?.focus());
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
  $effect(() => () => (app.restoring = undefined));
  void session.glimpse();
  $effect(() => session.follow());
  $effect(() => changes.follow());
</script>

<TitleBar
  {layout}
  {title}
  branch={!isGone && changes.state?.state === 'ready' ? changes.state.branch : null}
>
  <Watchers sessionId={session.id} />
  {#if worktree}
    <ConflictNote {folder} {worktree} />
    <span class="grow"></span>
    <DevServer {folder} {worktree} onstart={() => layout.show('terminal')} />
    <CheckControls {folder} {worktree} />
    <LandingControls {folder} {worktree} />
  {/if}
</TitleBar>
{#if session.problem}
  <Placeholder kind="error" title={t.conversation.cannotOpen} text={session.problem} />
{:else}
  <div class="panes">
    {#if layout.shows('conversation') || isGone}
      <section style:flex={hasSide ? `0 0 ${layout.conversationShare.value * 100}%` : 1}>
        {#if session.state || session.rows.length > 0}
          <ConversationPane
            {app}
            {session}
            current={session.state}
            warnings={worktree?.warnings ?? []}
          >
            {#if worktree}<WorktreeNotice
                {folder}
                {worktree}
                onmanage={() => (managing = true)}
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
      {#if hasSide}
        <Splitter
          label={t.panes.resize(t.panes.conversation)}
          onmove={(_offset, share) => layout.resize('conversationShare', share)}
        />
      {/if}
    {/if}
    {#if hasSide}
      <div class={['panes', { stacked: layout.stacked }]}>
        {#if layout.shows('changes')}
          <section
            aria-label={t.panes.changes}
            style:flex={both ? `0 0 ${layout.changesShare.value * 100}%` : 1}
          >
            <ChangesPane {changes} />
          </section>
        {/if}
        {#if both}
          <Splitter
            label={t.panes.resize(t.panes.changes)}
            stacked={layout.stacked}
            onmove={(_offset, share) => layout.resize('changesShare', share)}
          />
        {/if}
        {#if layout.shows('terminal')}
          <section class="shell" aria-label={t.panes.terminal}>
            {#if cwd}<TerminalPane
                sessionId={session.id}
                {cwd}
                onquote={quote}
                bind:wantsFocus={layout.terminalWantsFocus}
              />{/if}
          </section>
        {/if}
      </div>
    {/if}
  </div>
{/if}

{#if managing && project}<WorktreesDialog {project} onclose={() => (managing = false)} />{/if}
{#if app.restoring}
  <RestoreDialog
    sessionId={session.id}
    target={app.restoring}
    ondone={restored}
    onclose={() => (app.restoring = undefined)}
  />
{/if}

<style>
  .panes,
  section {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .stacked,
  section {
    flex-direction: column;
  }
  .shell {
    background: var(--sidebar);
  }
</style>

<!-- One agent, for a guest. Another agent gets another instance. -->
<script lang="ts">
  import Columns3 from '@lucide/svelte/icons/columns-3';
  import { untrack } from 'svelte';
  import type { Project, AgentSummary } from '../backend/contract';
  import StandingBar from '../board/StandingBar.svelte';
  import { Changes } from '../changes/changes.svelte';
  import ChangesPane from '../changes/ChangesPane.svelte';
  import { Session } from '../conversation/session.svelte';
  import { fileLinksOf } from '../files/tabs.svelte';
  import { t } from '../locale';
  import { provideFileLinks } from '../ui/file-links';
  import { messageOf } from '../ui/format';
  import { live } from '../ui/live.svelte';
  import { narrow } from '../ui/media.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import Segments from '../ui/Segments.svelte';
  import { worktreeOf } from '../worktrees/worktrees.svelte';
  import GuestBar from './GuestBar.svelte';
  import GuestConversation from './GuestConversation.svelte';
  import SharedTerminals from './SharedTerminals.svelte';
  import type { Tab, Visit } from './visit.svelte';

  const props: { visit: Visit; project: Project; summary: AgentSummary } = $props();
  const { project, summary } = $derived(props);
  const [visit, sessionId] = untrack(() => [props.visit, props.summary.id] as const);
  const { backend } = visit;
  const session = new Session(backend, sessionId);
  const changes = new Changes(backend, sessionId);
  const seesFiles = backend.may('files/read');
  if (seesFiles) provideFileLinks(fileLinksOf(visit, session));
  const focus = $state({ wantsFocus: false });
  const worktree = $derived(worktreeOf(backend, project.folder, summary));
  const terminals = $derived(live(backend, 'terminals/shared', { sessionId })?.terminals ?? []);
  const tabs = $derived([
    'conversation',
    'changes',
    ...(seesFiles ? (['files'] as const) : []),
    ...(terminals.length > 0 ? (['terminal'] as const) : []),
  ] as const);
  const tab = $derived(tabs.find((each) => each === visit.tab) ?? 'conversation');
  /** In a wide window, the files take the place of the changes. */
  const hidden = $derived(tab === 'files' ? 'changes' : 'files');
  const shows = (pane: Tab) =>
    narrow.matches ? pane === tab : pane !== hidden && tabs.some((each) => each === pane);
  const quote = (heading: string, text: string) => visit.draftOf(sessionId).quote(heading, text);

  $effect(() => session.follow());
  $effect(() => changes.follow());
</script>

{#snippet standing()}
  <StandingBar agent={summary} folder={project.folder} {worktree} />
{/snippet}

<GuestBar {sessionId}>
  {#if visit.hasBoard}
    <button class="button" aria-label={t.board.title} onclick={() => visit.open('')}>
      <Columns3 size={14} />{narrow.matches ? '' : t.board.title}
    </button>
  {/if}

  <h1 class="clip">{summary.title || t.conversation.untitled}</h1>
  {#if !narrow.matches}
    {#if worktree}<span class="pill mono">{worktree.branch}</span>{/if}
    {@render standing()}
    {#if seesFiles}
      <Segments
        label={t.files.view}
        options={{ changes: t.panes.changes, files: t.panes.files }}
        bind:value={() => (tab === 'files' ? tab : 'changes'), (pane) => (visit.tab = pane)}
      />
    {/if}
  {/if}
</GuestBar>
{#if narrow.matches}
  <div class="standing row">{@render standing()}</div>
  <div class="tabs row">
    <div role="tablist" class="grow">
      {#each tabs as pane (pane)}
        <button role="tab" aria-selected={pane === tab} onclick={() => (visit.tab = pane)}>
          {t.panes[pane]}
        </button>
      {/each}
    </div>
  </div>
{/if}
<div class="panes">
  {#if shows('conversation')}<section><GuestConversation {session} /></section>{/if}
  {#if shows('changes') || shows('files') || shows('terminal')}
    <div class="side">
      {#if shows('changes')}
        <section class="changes" aria-label={t.panes.changes}><ChangesPane {changes} /></section>
      {/if}
      {#if shows('files')}
        <section class="changes" aria-label={t.panes.files}>
          {#await import('../files/FilesPane.svelte') then { default: FilesPane }}
            <FilesPane
              {sessionId}
              cwd={summary.cwd}
              {focus}
              quote={backend.may('proposal/add') ? quote : undefined}
            />
          {:catch error}<Placeholder kind="error" title={messageOf(error)} />{/await}
        </section>
      {/if}
      {#if shows('terminal')}
        <section aria-label={t.panes.terminal}><SharedTerminals {terminals} /></section>
      {/if}
    </div>
  {/if}
</div>

<style>
  .standing {
    padding: 4px 10px;
  }

  .panes,
  .side,
  section {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .side,
  section {
    flex-direction: column;
  }
  .changes {
    flex: 2;
  }
  section + .side {
    border-left: 1px solid var(--line);
  }
  section + section {
    border-top: 1px solid var(--line);
  }
  .tabs {
    flex: none;
    padding-inline: 6px;
    border-bottom: 1px solid var(--line);
  }
  [role='tablist'] {
    display: flex;
    min-width: fit-content;
  }
  [role='tab'] {
    flex: auto;
    padding: 9px 6px;
    border-radius: 0;
    color: var(--dim);
    text-align: center;
  }
  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--text);
  }
</style>

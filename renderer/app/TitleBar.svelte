<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import PanelLeft from '@lucide/svelte/icons/panel-left';
  import type { Snippet } from 'svelte';
  import { useHistory } from '../history/history.svelte';
  import SessionMenu from '../history/SessionMenu.svelte';
  import { t } from '../locale';
  import MachineLabel from '../ui/MachineLabel.svelte';
  import type { Layout } from './layout.svelte';
  import type { PaneRow } from './panes';

  interface Props {
    layout: Layout;
    /** The title of the session that is open, if one is. */
    title?: string;
    /** The panes that can stand beside its conversation. */
    panes?: PaneRow[];
    branch?: string | null;
    children?: Snippet;
  }

  const { layout, title, panes = [], branch, children }: Props = $props();
  const history = useHistory();
  const tabs = $derived([{ id: 'conversation', title: t.panes.conversation } as const, ...panes]);
</script>

<header class="row" data-actions>
  <div class="name row">
    <button
      class="icon-button"
      aria-label={t.sidebar.show}
      title={t.sidebar.show}
      onclick={() => layout.toggleSidebar()}
    >
      <PanelLeft size={15} />
    </button>
    {#if title}<h2 class="clip">{title}</h2>
      <MachineLabel />{/if}
    {#if history.shown?.archived}<span class="pill">{t.history.archived}</span>{/if}
    {#if history.shown?.hasStarted}<SessionMenu sessionId={history.shown.id} />{/if}
    {#if branch}<span class="pill branch" title={branch}>
        <GitBranch size={12} /><span class="mono clip">{branch}</span>
      </span>{/if}
  </div>
  <div class="extras row">
    {@render children?.()}
    {#each layout.tabbed ? [] : panes as pane (pane.id)}
      {const label = $derived(t.panes.toggle(pane.title))}
      <button
        class="icon-button"
        aria-label={label}
        title={label}
        aria-pressed={layout.shows(pane.id)}
        onclick={() => layout.toggle(pane.id)}
      >
        <pane.icon size={15} />
      </button>
    {/each}
  </div>
</header>
{#if title && layout.tabbed}
  <div role="tablist">
    {#each tabs as pane (pane.id)}
      <button role="tab" aria-selected={layout.shows(pane.id)} onclick={() => layout.show(pane.id)}>
        {pane.title}
      </button>
    {/each}
  </div>
{/if}

<style>
  header {
    flex: none;
    flex-wrap: wrap;
    gap: 0 8px;
    padding: 0 8px;
    border-bottom: 1px solid var(--line);
  }
  .name,
  .extras {
    min-height: 43px;
  }
  /* The title and the branch give way first. Past that, the badges take a line of their own. */
  .name {
    flex: 1000 1 460px;
    max-width: max-content;
  }
  .extras {
    flex: 1 0 auto;
    flex-wrap: wrap;
    row-gap: 4px;
    max-width: 100%;
  }
  h2 {
    min-width: 48px;
  }
  .pill {
    flex: none;
  }
  .branch {
    max-width: 240px;
  }
  @media (width < 1280px) {
    .name {
      flex-basis: 200px;
    }
    .branch {
      display: none;
    }
  }
  [role='tablist'] {
    display: flex;
    border-bottom: 1px solid var(--line);
  }
  [role='tab'] {
    flex: auto;
    min-width: 0;
    padding: 7px 2px;
    overflow: hidden;
    border-radius: 0;
    color: var(--dim);
    font-size: 12px;
    text-align: center;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--text);
  }
</style>

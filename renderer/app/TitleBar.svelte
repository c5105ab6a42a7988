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
  {#if branch}<span class="pill">
      <GitBranch size={12} /><span class="mono clip">{branch}</span>
    </span>{/if}
  <div class="extras row">{@render children?.()}</div>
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
    height: 44px;
    padding: 0 8px;
    border-bottom: 1px solid var(--line);
  }
  .extras {
    flex: 1 1 auto;
  }
  .pill {
    flex: none;
    max-width: 35%;
  }
  @media (width < 640px) {
    header {
      gap: 4px;
    }
    .pill {
      display: none;
    }
    h2 {
      flex-shrink: 1000;
      min-width: 48px;
    }
  }
  [role='tablist'] {
    display: flex;
    border-bottom: 1px solid var(--line);
  }
  [role='tab'] {
    flex: 1;
    padding: 7px;
    border-radius: 0;
    color: var(--dim);
    text-align: center;
  }
  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--text);
  }
</style>

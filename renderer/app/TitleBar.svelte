<script lang="ts">
  import FileDiff from '@lucide/svelte/icons/file-diff';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import PanelLeft from '@lucide/svelte/icons/panel-left';
  import SquareTerminal from '@lucide/svelte/icons/square-terminal';
  import type { Snippet } from 'svelte';
  import { useHistory } from '../history/history.svelte';
  import MenuButton from '../history/MenuButton.svelte';
  import { t } from '../locale';
  import MachineLabel from '../ui/MachineLabel.svelte';
  import type { Layout, Pane } from './layout.svelte';

  interface Props {
    layout: Layout;
    /** Absent while no session is open. */
    title?: string;
    branch?: string | null;
    children?: Snippet;
  }

  const { layout, title, branch, children }: Props = $props();
  const history = useHistory();
  const PANES: Pane[] = ['conversation', 'changes', 'terminal'];
  const TOGGLES = [
    { pane: 'changes', Icon: FileDiff },
    { pane: 'terminal', Icon: SquareTerminal },
  ] as const;
</script>

<header class="row" data-actions>
  <button
    class="icon-button"
    aria-label={t.sidebar.show}
    title={t.sidebar.show}
    onclick={() => layout.toggle('sidebar')}
  >
    <PanelLeft size={15} />
  </button>
  {#if title}<h2 class="clip">{title}</h2>
    <MachineLabel />{/if}
  {#if history.shown?.archived}<span class="pill">{t.history.archived}</span>{/if}
  {#if history.shown?.hasStarted}<MenuButton sessionId={history.shown.id} />{/if}
  {#if branch}<span class="pill">
      <GitBranch size={12} /><span class="mono clip">{branch}</span>
    </span>{/if}
  <div class="extras row">{@render children?.()}</div>
  {#each title && !layout.tabbed ? TOGGLES : [] as { pane, Icon } (pane)}
    {const label = $derived(t.panes.toggle(t.panes[pane]))}
    <button
      class="icon-button"
      aria-label={label}
      title={label}
      aria-pressed={layout.shows(pane)}
      onclick={() => layout.toggle(pane)}
    >
      <Icon size={15} />
    </button>
  {/each}
</header>
{#if title && layout.tabbed}
  <div role="tablist">
    {#each PANES as pane (pane)}
      <button role="tab" aria-selected={layout.shows(pane)} onclick={() => layout.show(pane)}>
        {t.panes[pane]}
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

<script lang="ts">
  import Columns3 from '@lucide/svelte/icons/columns-3';
  import Plus from '@lucide/svelte/icons/plus';
  import Search from '@lucide/svelte/icons/search';
  import Settings from '@lucide/svelte/icons/settings';
  import type { Project } from '../backend/contract';
  import { useAgents } from '../board/context';
  import { useHistory } from '../history/history.svelte';
  import { t } from '../locale';
  import { COMMAND_KEY } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import type { Navigator } from './navigator.svelte';
  import ProjectGroup from './ProjectGroup.svelte';

  interface Props {
    navigator: Navigator;
    onnew: (project?: Project) => void;
    onopen: (sessionId: string) => void;
    onadd: () => void;
    onboard: () => void;
  }

  const { navigator, onnew, onopen, onadd, onboard }: Props = $props();
  const services = useServices();
  const { board } = useAgents();
  const history = useHistory();
  const waiting = $derived(board.waiting.map(({ session }) => session));
  const next = $derived(waiting.find(({ id }) => id !== navigator.shown?.id) ?? waiting[0]);
  // A browser keeps Ctrl+N for itself.
  const newAgentKeys = services.shell.onMenu ? `${COMMAND_KEY} N` : 'Alt N';
</script>

<nav aria-label={t.sidebar.label}>
  <header class="row">
    <h1 class="grow">{t.name}</h1>
    <button
      class="icon-button"
      aria-label={t.history.keys.search}
      title="{t.history.keys.search} ({COMMAND_KEY} Shift F)"
      onclick={() => history.search()}
    >
      <Search size={15} />
    </button>
  </header>
  <button class="action row" onclick={() => onnew()}>
    <Plus size={14} /><span class="grow">{t.sidebar.newAgent}</span><kbd>{newAgentKeys}</kbd>
  </button>
  {#if navigator.project}
    <div class="board row">
      <button class="action row grow" aria-current={navigator.showsBoard} onclick={onboard}>
        <Columns3 size={14} />{t.board.title}
      </button>
      {#if next}
        <button class="pill" onclick={() => onopen(next.id)}>
          {t.sidebar.needYou(waiting.length)}
        </button>
      {/if}
    </div>
  {/if}
  <div class="projects">
    {#each navigator.overview.projects ?? [] as project (project.id)}
      <ProjectGroup {project} {navigator} {onopen} onnew={() => onnew(project)} />
    {/each}
  </div>
  <button class="add dim" onclick={onadd}>{t.sidebar.addProject}</button>
  <button class="action row dim" onclick={() => services.openSettings()}>
    <Settings size={14} />{t.sidebar.settings}
  </button>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    height: 100%;
    padding: 0 8px 8px;
    background: var(--sidebar);
  }
  header {
    flex: none;
    height: 44px;
    padding-left: 8px;
    font-size: 14px;
  }
  .board {
    position: relative;
    margin-top: 2px;
  }
  .pill {
    position: absolute;
    right: 6px;
    border-color: var(--needs-you);
    color: var(--needs-you);
  }
  .action {
    padding: 6px 8px;
  }
  [aria-current='true'],
  .action:hover,
  .add:hover {
    background: var(--hover);
  }
  .projects {
    flex: 1;
    overflow-y: auto;
  }
  .add {
    margin: 8px 0 4px;
    padding: 13px 8px;
    border: 1px dashed var(--strong-line);
    text-align: center;
  }
</style>

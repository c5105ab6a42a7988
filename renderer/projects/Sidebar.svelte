<script lang="ts">
  import Columns3 from '@lucide/svelte/icons/columns-3';
  import Plus from '@lucide/svelte/icons/plus';
  import Search from '@lucide/svelte/icons/search';
  import Server from '@lucide/svelte/icons/server';
  import Settings from '@lucide/svelte/icons/settings';
  import Share from '@lucide/svelte/icons/share-2';
  import { act } from '../app/actions';
  import type { App } from '../app/app.svelte';
  import type { Desk } from '../app/desk.svelte';
  import MachineScope from '../app/MachineScope.svelte';
  import { t } from '../locale';
  import MachineGroup from '../remote/MachineGroup.svelte';
  import { COMMAND_KEY } from '../ui/keyboard';
  import ProjectGroup from './ProjectGroup.svelte';

  const { desk }: { desk: Desk } = $props();
  const { current, waiting } = $derived(desk);
  const { navigator } = $derived(current);
  const next = $derived(
    waiting.find(({ app, sessionId }) => sessionId !== app.session?.id) ?? waiting[0],
  );
  // A browser keeps Ctrl+N for itself.
  const newAgentKeys = $derived(desk.shell.onMenu ? `${COMMAND_KEY} N` : 'Alt N');
</script>

{#snippet projects(app: App)}
  <MachineScope {app}>
    {#each app.navigator.overview.projects ?? [] as project (project.id)}
      <ProjectGroup
        {project}
        navigator={app.navigator}
        onopen={(id) => app.open(id)}
        onnew={() => app.askForAgent(project)}
      />
    {/each}
  </MachineScope>
{/snippet}

<nav aria-label={t.sidebar.label}>
  <header class="row">
    <h1 class="grow">{t.name}</h1>
    <button
      class="icon-button"
      aria-label={t.history.keys.search}
      title="{t.history.keys.search} ({COMMAND_KEY} Shift F)"
      onclick={() => act(desk, 'search')}
    >
      <Search size={15} />
    </button>
  </header>
  <button class="action row" onclick={() => act(desk, 'new_agent')}>
    <Plus size={14} /><span class="grow">{t.sidebar.newAgent}</span><kbd>{newAgentKeys}</kbd>
  </button>
  {#if desk.withProject}
    <div class="board row">
      <button
        class="action row grow"
        aria-current={navigator.showsBoard}
        onclick={() => act(desk, 'board')}
      >
        <Columns3 size={14} />{t.board.title}
      </button>
      {#if next}
        <button class="pill" onclick={() => next.app.open(next.sessionId)}>
          {t.sidebar.needYou(waiting.length)}
        </button>
      {/if}
    </div>
  {/if}
  <div class="projects">
    {@render projects(desk.local)}
    {#each desk.machines.all.filter(({ isRemembered }) => isRemembered) as machine (machine.id)}
      <MachineGroup
        machines={desk.machines}
        {machine}
        {projects}
        onmanage={() => act(desk, 'connect')}
      />
    {/each}
  </div>
  <button class="add dim" onclick={() => act(desk, 'add_project')}>{t.sidebar.addProject}</button>
  <button class="action row dim" onclick={() => act(desk, 'connect')}>
    <Server size={14} />{t.machines.title}
  </button>
  <button class="action row dim" onclick={() => act(desk, 'share')}>
    <Share size={14} />{t.share.title}
  </button>
  <button class="action row dim" onclick={() => act(desk, 'settings')}>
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

<!-- Another machine in the sidebar, around its projects. -->
<script lang="ts">
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import Server from '@lucide/svelte/icons/server';
  import type { Snippet } from 'svelte';
  import type { App } from '../app/app.svelte';
  import type { MachineView } from '../backend/contract';
  import { t } from '../locale';
  import type { Machines } from './machines.svelte';
  import MachineStatus from './MachineStatus.svelte';

  interface Props {
    machines: Machines<App>;
    machine: MachineView;
    projects: Snippet<[App]>;
    onmanage: () => void;
  }

  const { machines, machine, projects, onmanage }: Props = $props();
  const app = $derived(machines.appOf(machine));
  const isConnected = $derived(machine.status === 'connected');
  const addLabel = $derived(t.machines.addProjectOn(machine.address));
</script>

<section aria-label={machine.address}>
  <header class="row">
    <button class="name row grow" title={t.machines.title} onclick={onmanage}>
      <Server size={14} color="var(--dim)" />
      <span class="clip grow">{machine.address}</span>
      <MachineStatus {machine} />
    </button>
    {#if app && isConnected}
      <button
        class="icon-button"
        aria-label={addLabel}
        title={addLabel}
        onclick={() => app.askForProject()}
      >
        <FolderPlus size={14} />
      </button>
    {/if}
  </header>
  {#if app}
    <div class={{ stale: !isConnected }}>
      {#key app}{@render projects(app)}{/key}
    </div>
  {/if}
</section>

<style>
  section {
    margin-top: 14px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }
  header {
    gap: 0;
  }
  .name {
    padding: 5px 8px;
    font-weight: 500;
  }
  .name:hover {
    background: var(--hover);
  }
  div {
    margin-top: -8px;
  }
  .stale {
    opacity: 0.6;
  }
</style>

<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import type { Project, AgentSummary } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import type { Navigator } from './navigator.svelte';
  import SessionItem from './SessionItem.svelte';

  interface Props {
    project: Project;
    navigator: Navigator;
    onnew: () => void;
    onopen: (sessionId: string) => void;
  }

  const { project, navigator, onnew, onopen }: Props = $props();
  const { toasts } = useServices();
  const listed = $derived(navigator.listed(project));
  const hidden = $derived(navigator.sessionsOf(project).length - listed.length);
  const archive = $derived(navigator.overview.archiveOf(project.id));
  let showsArchive = $state(false);
  const addLabel = $derived(t.sidebar.newAgentIn(project.name));
  const removeLabel = $derived(t.sidebar.removeProject(project.name));

  function remove() {
    const note = t.sidebar.removed(project.name);
    navigator.removeProject(project).then(() => toasts.note(note), toasts.report);
  }
</script>

{#snippet items(sessions: AgentSummary[])}
  {#each sessions as session (session.id)}
    {const active = $derived(session.id === navigator.shown?.id)}
    <SessionItem {session} {active} onclick={() => onopen(session.id)} />
  {/each}
{/snippet}

<section aria-label={project.name}>
  <header class="row">
    <h2 class="clip grow" title={project.folder}>{project.name}</h2>
    <button class="icon-button" aria-label={removeLabel} title={removeLabel} onclick={remove}>
      <X size={14} />
    </button>
    <button class="icon-button" aria-label={addLabel} title={addLabel} onclick={onnew}>
      <Plus size={14} />
    </button>
  </header>
  {@render items(listed)}
  {#if hidden > 0}
    <button class="more dim" onclick={() => navigator.unfolded.add(project.id)}>
      {t.sidebar.more(hidden)}
    </button>
  {:else if navigator.unfolded.has(project.id)}
    <button class="more dim" onclick={() => navigator.unfolded.delete(project.id)}>
      {t.sidebar.fewer}
    </button>
  {/if}
  {#if archive.length > 0}
    <button
      class="more dim"
      aria-expanded={showsArchive}
      onclick={() => (showsArchive = !showsArchive)}
    >
      {t.history.archiveOf(archive.length)}
    </button>
    {@render items(archive.filter(({ id }) => showsArchive || id === navigator.shown?.id))}
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    margin-top: 12px;
  }
  header {
    gap: 0;
    padding-left: 8px;
  }
  h2 {
    color: var(--dim);
    font-size: 11px;
    font-weight: 500;
    letter-spacing: 0.04em;
    text-transform: uppercase;
  }
  @media (hover: hover) {
    section:not(:hover) header:not(:focus-within) button {
      opacity: 0;
    }
  }
  .more {
    padding: 4px 30px;
    font-size: 12px;
  }
</style>

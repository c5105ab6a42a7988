<script lang="ts">
  import { untrack } from 'svelte';
  import { provideAgents } from '../board/context';
  import { t } from '../locale';
  import { provideTimeTravel } from '../undo/time-travel';
  import { theme } from '../settings/theme.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { provideServices } from '../ui/services';
  import ToastList from '../ui/ToastList.svelte';
  import GuestAgent from './GuestAgent.svelte';
  import GuestBoard from './GuestBoard.svelte';
  import type { Visit } from './visit.svelte';

  const props: { visit: Visit } = $props();
  const visit = untrack(() => props.visit);
  const { backend, overview } = visit;
  provideServices(visit);
  provideAgents(visit);
  // Rows ask for it, and offer none of it to a guest.
  provideTimeTravel({ restore() {}, fork() {} });
  const refusal = $derived(visit.refusal && t.guest.refusals[visit.refusal]);
  const project = $derived(overview.projects?.[0]);
  const sessionId = $derived(visit.sessionId);
  const session = $derived(sessionId === undefined ? undefined : overview.session(sessionId));

  $effect(() => {
    if (backend.status === 'open' && !backend.guest) void visit.greet();
  });
  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.shown;
  });
</script>

<svelte:head>
  <title>{refusal?.title ?? (session?.title || project?.name || t.name)}</title>
</svelte:head>

<main>
  {#if refusal}
    <Placeholder kind="error" {...refusal} />
  {:else if overview.problem}
    <Placeholder kind="error" title={overview.problem} />
  {:else if !backend.guest || !overview.projects}
    <Placeholder
      kind="loading"
      title={t.connection.connecting}
      text={backend.status === 'lost' ? t.guest.unreachable : undefined}
    />
  {:else}
    {#if backend.status === 'lost'}<p class="banner" role="alert">{t.connection.lost}</p>{/if}
    {#if project && session}
      {#key sessionId}<GuestAgent {visit} {project} summary={session} />{/key}
    {:else if visit.hasBoard}
      <GuestBoard {visit} {project} />
    {:else}
      <Placeholder title={t.guest.gone} />
    {/if}
  {/if}
</main>
<ToastList />

<style>
  main {
    display: flex;
    flex-direction: column;
    height: 100dvh;
  }
  .banner {
    padding: 5px 12px;
    background: var(--needs-you);
    color: var(--background);
    text-align: center;
  }
</style>

<!-- Why an agent cannot start, with what can be done about it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Obstacle } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import { live } from '../ui/live.svelte';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';

  interface Props {
    agent: { name: string; title: string };
    obstacle: Obstacle;
    onfetched?: () => unknown;
    /** Further buttons. */
    children?: Snippet;
  }

  const { agent, obstacle, onfetched, children }: Props = $props();
  const { backend } = useServices();
  const work = new Submission();
  const fetching = $derived(
    live(backend, 'adapters', {})?.fetches.find((each) => each.agent === agent.name),
  );

  async function fetch() {
    await backend.call('agent/fetchAdapter', { agent: agent.name });
    await onfetched?.();
  }
</script>

{#if obstacle.type !== 'adapter'}
  <Notice level="warning" text={obstacle.text} {children} />
{:else}
  <Notice level="warning" text={t.agents.needsAdapter(agent.title, obstacle.adapter ?? '')}>
    <button
      type="button"
      class="button"
      disabled={work.busy || !!fetching}
      onclick={work.of(fetch)}
    >
      {t.agents.fetch}
    </button>
    {#if fetching}
      <progress aria-label={t.agents.fetch}></progress>
      <span class="dim" role="status">{t.agents.fetching(fetching.packages)}</span>
    {/if}
  </Notice>
  {#if work.problem}<p class="problem" role="alert">{work.problem}</p>{/if}
{/if}

<style>
  progress {
    width: 90px;
    accent-color: var(--accent);
  }
</style>

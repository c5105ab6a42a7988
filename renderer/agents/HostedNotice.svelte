<!-- Above the composer: what holds the session's agent up. -->
<script lang="ts">
  import type { HostedState } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import ObstacleNotice from './ObstacleNotice.svelte';
  import TrustNotice from './TrustNotice.svelte';

  interface Props {
    sessionId: string;
    hosted: HostedState;
    project: string;
  }

  const { sessionId, hosted, project }: Props = $props();
  const services = useServices();
  const { backend } = services;
  const work = new Submission();
  const { obstacle } = $derived(hosted);

  /** Only types it. To run it, and to sign in, is between the user and the agent's maker. */
  async function typeInTerminal(command: string) {
    const { id } = await backend.call('terminal/open', { sessionId, columns: 80, rows: 24 });
    await backend.call('terminal/write', { terminalId: id, data: command });
    services.showPane('terminal');
  }
</script>

{#if obstacle?.trust}
  <TrustNotice
    {project}
    agent={hosted.title}
    trust={obstacle.trust}
    ontrust={(fingerprint) => backend.call('agent/trust', { sessionId, fingerprint })}
  />
{:else if obstacle}
  <ObstacleNotice agent={hosted} {obstacle}>
    {#if obstacle.command}
      <button class="button" onclick={work.of(() => typeInTerminal(obstacle.command ?? ''))}>
        {t.agents.toTerminal}
      </button>
    {/if}
    <button
      class="button"
      disabled={work.busy}
      onclick={work.of(() => backend.call('agent/refresh', { sessionId }))}
    >
      {t.agents.again}
    </button>
  </ObstacleNotice>
  {#if work.problem}<p class="problem" role="alert">{work.problem}</p>{/if}
{/if}

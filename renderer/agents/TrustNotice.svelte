<!-- An agent waits for trust in what the project brings for it. Not for use inside a form. -->
<script lang="ts">
  import type { Obstacle } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';

  interface Props {
    project: string;
    agent: string;
    trust: NonNullable<Obstacle['trust']>;
    ontrust: (fingerprint: string) => Promise<unknown>;
  }

  const { project, agent, trust, ontrust }: Props = $props();
  let isReviewing = $state(false);

  async function answer(fingerprint: string, trusts: boolean) {
    if (trusts) await ontrust(fingerprint);
    isReviewing = false;
  }
</script>

<Notice level="warning" text={t.agents.waitsForTrust(agent)}>
  <button class="button" onclick={() => (isReviewing = true)}>{t.agents.review}</button>
</Notice>
{#if isReviewing}
  {#await import('../protection/TrustDialog.svelte') then { default: TrustDialog }}<TrustDialog
      {project}
      {agent}
      {trust}
      {answer}
      onclose={() => (isReviewing = false)}
    />{/await}
{/if}

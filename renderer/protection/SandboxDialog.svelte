<script lang="ts">
  import type { SandboxStatus } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';

  interface Props {
    sandbox: SandboxStatus;
    retry: (setUp: boolean) => Promise<void>;
    onclose: () => void;
  }

  const { sandbox, retry, onclose }: Props = $props();
  let checking = $state(false);

  async function check(setUp: boolean) {
    checking = true;
    await retry(setUp);
    checking = false;
  }
</script>

<Dialog title={t.sandbox.states[sandbox.state]} {onclose}>
  <div class="text">
    {#if sandbox.state === 'on'}
      <p>{t.sandbox.on}</p>
      <dl>
        {#each t.sandbox.limits as [what, limit] (what)}
          <dt class="dim">{what}</dt>
          <dd>{limit}</dd>
        {/each}
      </dl>
      <p class="dim">{t.sandbox.notCovered}</p>
    {:else if sandbox.state === 'unavailable'}
      <p>{t.sandbox.without}</p>
      <p class="problem">{sandbox.problem}</p>
      {#if sandbox.canSetUp}
        <p class="dim">{t.sandbox.setUpMeaning}</p>
        <button class="button primary" disabled={checking} onclick={() => check(true)}>
          {t.sandbox.setUp}
        </button>
      {:else}
        <button class="button" disabled={checking} onclick={() => check(false)}>
          {t.setup.checkAgain}
        </button>
      {/if}
    {:else if sandbox.state === 'off'}
      <p>{t.sandbox.without}</p>
      <p class="dim">{t.sandbox.off}</p>
    {/if}
  </div>
</Dialog>

<style>
  .text {
    display: grid;
    gap: 12px;
    overflow-wrap: anywhere;
  }
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 6px 16px;
    margin: 0;
  }
  dd {
    margin: 0;
  }
  button {
    justify-self: end;
  }
</style>

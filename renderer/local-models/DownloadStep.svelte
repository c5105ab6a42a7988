<script lang="ts">
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import { isUnderWay, percentOf } from './download.svelte';
  import { elapsed, size } from './sizes';
  import StepPage from './StepPage.svelte';
  import type { Wizard } from './wizard.svelte';

  const { wizard }: { wizard: Wizard } = $props();
  const words = t.wizard.download;
  const pull = $derived(wizard.activity?.pull);
  const running = $derived(isUnderWay(pull));
  const cancel = () => wizard.attempt(() => wizard.backend.call('local/cancelPull', {}));
</script>

{#if pull}
  {const { state, source, completedBytes, totalBytes, bytesPerSecond, secondsLeft } =
    $derived(pull)}
  {const percent = $derived(percentOf(pull))}
  <StepPage
    {wizard}
    title={words.titles[state]}
    text={pull.model}
    tone={pull.problem ? 'bad' : undefined}
    onback={running ? undefined : () => wizard.chooseModel()}
  >
    {#if running || totalBytes > 0}
      <div class="card">
        <p class="percent">{percent}%</p>
        <div
          class={['bar', { running }]}
          role="progressbar"
          aria-label={words.label}
          aria-valuenow={percent}
        >
          <div style:width="{percent}%"></div>
        </div>
        <p class="row dim">
          <span class="grow">
            {totalBytes > 0 ? words.progress(size(completedBytes), size(totalBytes)) : words.asking}
          </span>
          {#if bytesPerSecond !== undefined}<span>{words.speed(size(bytesPerSecond))}</span>{/if}
          {#if secondsLeft !== undefined}<span>
              · {words.left(elapsed(secondsLeft * 1000))}
            </span>{/if}
        </p>
      </div>
    {/if}
    {#if pull.problem}<div role="alert"><Notice level="error" text={pull.problem} /></div>{/if}
    {#if running}
      <p class="dim">{words.goesOn}</p>
    {:else if state !== 'done' && completedBytes > 0}
      <p class="dim">{words.kept}</p>
    {/if}

    {#snippet actions()}
      {#if running}
        <button class="button" onclick={cancel}>{t.common.cancel}</button>
      {:else if state === 'done'}
        <button
          class="button primary"
          disabled={wizard.busy}
          onclick={() => wizard.takeDownloaded(pull)}
        >
          {t.wizard.next}
        </button>
      {:else}
        {#if state === 'no_room'}
          <button class="button" onclick={() => wizard.pull(source, true)}>{words.force}</button>
        {/if}
        <button class="button primary" disabled={wizard.busy} onclick={() => wizard.pull(source)}>
          {state === 'cancelled' ? words.resume : t.common.tryAgain}
        </button>
      {/if}
    {/snippet}
  </StepPage>
{/if}

<style>
  .card {
    display: grid;
    gap: 10px;
    padding: 18px 20px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
    font-variant-numeric: tabular-nums;
  }
  .percent {
    font-size: 28px;
    font-weight: 600;
    line-height: 1.1;
  }
  .bar {
    height: 8px;
    overflow: hidden;
    border-radius: 4px;
    background: var(--hover);
  }
  .bar div {
    height: 100%;
    background: var(--dim);
  }
  .running div {
    background: var(--accent);
  }
  @media (prefers-reduced-motion: no-preference) {
    .bar div {
      transition: width 0.3s;
    }
  }
</style>

<script lang="ts">
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import Option from './Option.svelte';
  import { size, whole } from './sizes';
  import StepPage from './StepPage.svelte';
  import type { Wizard } from './wizard.svelte';

  const { wizard }: { wizard: Wizard } = $props();
  const words = t.wizard.window;
  const { model, choice, survey } = $derived(wizard);
  const largest = $derived(model?.windows.at(-1));
  const room = $derived(survey?.fastBytes);
  const fullScale = $derived(Math.max(largest?.bytes ?? 1, room ?? 0) * 1.04);
  const share = (part: number, all: number) => `${(part / all) * 100}%`;
</script>

<StepPage {wizard} title={words.title} text={words.text} onback={() => wizard.go('model')}>
  {#if model && largest}
    <div class="choices" role="radiogroup" aria-label={words.title}>
      <p class="head row dim" aria-hidden="true">
        <span class="tokens"></span>
        <span class="grow">{words.budget}</span>
        <span class="grow">{words.memory}</span>
      </p>
      {#each model.windows as { tokens, budget, bytes, fit, isSmall } (tokens)}
        <Option
          group="window"
          checked={tokens === wizard.window}
          onchoose={() => wizard.chosenWindows.set(wizard.modelName, tokens)}
        >
          <span class="tokens">
            <strong>{words.tokens(whole(tokens))}</strong>
            {#if tokens === model.defaultWindow}<small>{t.wizard.recommended}</small>{/if}
          </span>
          <span class="measure grow">
            <span class="dim">{whole(budget)}</span>
            <span class="bar">
              <span class={['budget', { isSmall }]} style:width={share(budget, largest.tokens)}
              ></span>
            </span>
          </span>
          <span class="measure grow">
            <span class="row dim"><span class="grow">{size(bytes)}</span>{t.wizard.fits[fit]}</span>
            <span class="bar">
              <span class={fit} style:width={share(bytes, fullScale)}></span>
              {#if room}<i style:left={share(room, fullScale)}></i>{/if}
            </span>
          </span>
        </Option>
      {/each}
    </div>
    <p class="legend dim">
      {room ? words.limit(size(room), Boolean(survey?.hardware?.gpus.length)) : ''}
      {model.longestWindow ? words.longest(whole(model.longestWindow)) : ''}
    </p>
  {/if}

  {#snippet note()}
    {#if choice?.isSmall}
      <Notice level="warning" text={words.small} />
    {:else if choice?.fit === 'split' || choice?.fit === 'too_large'}
      <Notice level="warning" text={choice.fit === 'split' ? words.split : words.tooLarge} />
    {/if}
  {/snippet}
  {#snippet actions()}
    <button class="button primary" disabled={!choice} onclick={() => wizard.go('tuning')}>
      {t.wizard.next}
    </button>
  {/snippet}
</StepPage>

<style>
  .choices {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    font-variant-numeric: tabular-nums;
  }
  .head {
    gap: 10px;
    padding: 0 13px 0 36px;
  }
  .head,
  .legend,
  .measure {
    font-size: 12px;
  }
  .tokens {
    display: grid;
    flex: none;
    width: 124px;
    line-height: 1.2;
  }
  strong {
    font-weight: 600;
  }
  small {
    color: var(--accent);
    font-size: 11px;
  }
  .measure {
    display: grid;
    gap: 3px;
    padding-right: 10px;
    white-space: nowrap;
  }
  .bar {
    position: relative;
    height: 5px;
    margin-bottom: 3px;
    border-radius: 3px;
    background: var(--hover);
  }
  .bar span {
    display: block;
    min-width: 3px;
    height: 100%;
    border-radius: 3px;
    background: var(--accent);
  }
  .bar .budget {
    background: var(--working);
  }
  .bar .isSmall,
  .bar .split {
    background: var(--needs-you);
  }
  .bar .too_large {
    background: var(--failed);
  }
  i {
    position: absolute;
    top: -2px;
    width: 2px;
    height: 9px;
    background: var(--text);
  }
</style>

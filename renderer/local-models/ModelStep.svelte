<script lang="ts">
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import Computer from './Computer.svelte';
  import Option from './Option.svelte';
  import { size } from './sizes';
  import StepPage from './StepPage.svelte';
  import type { Wizard } from './wizard.svelte';

  const { wizard }: { wizard: Wizard } = $props();
  const words = t.wizard.model;
  let typed = $state('');
  let showsAll = $state(false);
  const { models = [], disk } = $derived(wizard.survey ?? { models: [], disk: undefined });
  const model = $derived(typed.trim() ? undefined : wizard.model);
  const offers = $derived(models.filter(({ installed }) => !installed));
  const shownOffers = $derived(offers.filter(({ fit }) => showsAll || fit !== 'too_large'));
  const groups = $derived([
    { title: words.installed, members: models.filter(({ installed }) => installed) },
    { title: words.offered, members: shownOffers },
  ]);
  const canGoOn = $derived(
    !wizard.busy && (typed.trim() !== '' || (model && model.tools !== false)),
  );

  function goOn(event: Event) {
    event.preventDefault();
    if (!canGoOn) return;
    if (model?.installed) wizard.go('window');
    else void wizard.pull(model?.name ?? typed);
  }
</script>

<StepPage {wizard} title={words.title} onback={() => wizard.go('server')}>
  {#if wizard.survey}<Computer survey={wizard.survey} />{/if}
  {#each groups.filter(({ members }) => members.length > 0) as { title, members } (title)}
    <div class="group" role="radiogroup" aria-label={title}>
      <h4 class="dim">{title}</h4>
      {#each members as { name, bytes, tools, fit, recommended } (name)}
        <Option
          group="model"
          checked={name === model?.name}
          onchoose={() => ([wizard.modelName, typed] = [name, ''])}
        >
          <span class="name clip" title={name}>{name}</span>
          {#if recommended}<span class="pill best">{t.wizard.recommended}</span>{/if}
          <span class="grow"></span>
          <span class={['fit', tools === false ? 'no_tools' : fit]}>
            {tools === false ? words.noTools : t.wizard.fits[fit]}
          </span>
          <span class="size dim">{size(bytes)}</span>
        </Option>
      {/each}
    </div>
  {/each}
  {#if shownOffers.length < offers.length}
    <button class="more dim" onclick={() => (showsAll = true)}>
      {words.showAll(offers.length - shownOffers.length)}
    </button>
  {/if}

  {#snippet note()}
    {#if model?.tools === false}
      <Notice level="warning" text={words.needsTools(model.name)} />
    {:else if model && !model.installed && disk && model.bytes > disk.freeBytes}
      <Notice level="warning" text={words.noRoom(size(model.bytes), size(disk.freeBytes))} />
    {:else if model?.fit === 'too_large'}
      <Notice level="warning" text={words.tooLarge} />
    {:else if !models.some(({ recommended }) => recommended)}
      <Notice level="warning" text={words.nothingFits} />
    {/if}
    <form class="row" onsubmit={goOn}>
      <input
        class="field grow"
        aria-label={words.other}
        placeholder={words.otherPlaceholder}
        spellcheck="false"
        bind:value={typed}
      />
    </form>
  {/snippet}
  {#snippet actions()}
    <button class="button primary" disabled={!canGoOn} onclick={goOn}>
      {typed.trim() || model?.installed === false ? words.download : t.wizard.next}
    </button>
  {/snippet}
</StepPage>

<style>
  .group {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }
  h4 {
    margin: 0;
    font-size: 12px;
    font-weight: 500;
  }
  .name {
    font-weight: 600;
  }
  .best {
    flex: none;
    border-color: transparent;
    background: var(--added);
    color: var(--accent);
    font-size: 11px;
  }
  .fit,
  .size,
  .more {
    flex: none;
    font-size: 12px;
  }
  .fit {
    color: var(--dim);
  }
  .split,
  .no_tools {
    color: var(--needs-you);
  }
  .too_large {
    color: var(--failed);
  }
  .size {
    width: 56px;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .more:hover {
    color: var(--text);
  }
  .field {
    padding: 6px 12px;
  }
</style>

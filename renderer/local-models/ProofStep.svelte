<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import X from '@lucide/svelte/icons/x';
  import { onMount, untrack } from 'svelte';
  import type { Proof } from '../backend/contract';
  import { t } from '../locale';
  import { clock } from '../ui/clock';
  import { duration, messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import Findings from './Findings.svelte';
  import { elapsed, whole } from './sizes';
  import StepPage from './StepPage.svelte';
  import type { Wizard } from './wizard.svelte';

  const { wizard, onclose }: { wizard: Wizard; onclose: () => void } = $props();
  const { backend, toasts } = useServices();
  const words = t.wizard.proof;
  const choice = untrack(() => ({
    ...wizard.site,
    model: wizard.modelName,
    window: wizard.window,
  }));
  const now = clock(500);
  let running = $state(true);
  let result = $state.raw<Proof>();
  const proof = $derived(running ? wizard.activity?.proof : result);
  const phase = $derived(proof?.state ?? (running ? 'loading' : 'failed'));
  const shown = (amount: number | undefined, word: (amount: number) => string) =>
    amount === undefined ? '–' : word(amount);
  const figures = $derived({
    [words.load]: proof?.wasLoaded ? words.wasLoaded : shown(proof?.loadMs, duration),
    [words.speed]: shown(proof?.tokensPerSecond, (rate) =>
      rate < 10 ? rate.toFixed(1) : whole(rate),
    ),
    [words.window]: shown(proof?.window, whole),
    [words.gpu]: shown(proof?.gpuShare, (share) => `${whole(share * 100)}%`),
  });

  async function prove() {
    [running, result, wizard.problem] = [true, undefined, ''];
    try {
      result = await backend.call('local/prove', choice);
    } catch (error) {
      wizard.problem = messageOf(error);
    }
    running = false;
  }

  function stop() {
    if (running) backend.call('local/stopProof', {}).catch(toasts.report);
  }

  const use = () =>
    wizard.attempt(async () => {
      await backend.call('local/use', choice);
      toasts.note(words.saved(choice.model));
      onclose();
    });

  onMount(() => {
    void prove();
    return stop;
  });
</script>

<StepPage
  {wizard}
  title={words.titles[phase]}
  text={(phase === 'passed' ? words.passed : words.text)(choice.model)}
  tone={phase === 'passed' ? 'good' : phase === 'failed' ? 'bad' : undefined}
  onback={() => wizard.go('window')}
>
  <dl>
    {#each Object.entries(figures) as [name, value] (name)}
      <div>
        <dt class="dim">{name}</dt>
        <dd>{value}</dd>
      </div>
    {/each}
  </dl>
  <ul>
    {#each proof?.calls ?? [] as { tool, summary, failed }, index (index)}
      <li class={['row', { failed }]}>
        {#if failed}<X size={14} />{:else if failed === false}<Check size={14} />{/if}
        <code class="clip">{tool} {summary}</code>
      </li>
    {/each}
    {#if running}
      <li class="row dim">
        <LoaderCircle size={14} class="spin" />{proof ? elapsed(now() - proof.since) : ''}
      </li>
    {/if}
  </ul>
  <Findings findings={proof?.findings ?? []} />

  {#snippet actions()}
    {#if running}
      <button class="button" onclick={stop}>{words.stop}</button>
    {:else if phase === 'passed'}
      <button class="button primary" disabled={wizard.busy} onclick={use}>{words.use}</button>
    {:else}
      <button class="button" disabled={wizard.busy} onclick={use}>{words.useAnyway}</button>
      <button class="button" onclick={prove}>{t.common.tryAgain}</button>
      <button class="button primary" onclick={() => wizard.go('model')}>{words.another}</button>
    {/if}
  {/snippet}
</StepPage>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));
    gap: 8px;
    margin: 0;
  }
  dl div {
    padding: 10px 14px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
  }
  dt {
    font-size: 12px;
  }
  dd {
    margin: 0;
    font-size: 19px;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin: 0;
    padding: 0 2px;
  }
  ul:not(:has(li)) {
    display: none;
  }
  li:not(.dim) > :global(svg) {
    color: var(--accent);
  }
  li.failed > :global(svg) {
    color: var(--failed);
  }
</style>

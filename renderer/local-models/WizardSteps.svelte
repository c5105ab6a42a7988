<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { onMount, untrack } from 'svelte';
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import DownloadStep from './DownloadStep.svelte';
  import ModelStep from './ModelStep.svelte';
  import ProofStep from './ProofStep.svelte';
  import ServerStep from './ServerStep.svelte';
  import TuningStep from './TuningStep.svelte';
  import WindowStep from './WindowStep.svelte';
  import { STEPS, Wizard } from './wizard.svelte';

  const { session, onclose }: { session: SessionState | undefined; onclose: () => void } = $props();
  const wizard = new Wizard(
    useServices().backend,
    untrack(() => session?.id),
  );
  const PAGES = {
    server: ServerStep,
    model: ModelStep,
    download: DownloadStep,
    window: WindowStep,
    tuning: TuningStep,
  };
  const position = $derived(STEPS.indexOf(wizard.step));

  onMount(() => wizard.open());
</script>

<div class="wizard" oninput={() => (wizard.problem = '')}>
  <ol aria-label={t.wizard.stepsLabel}>
    {#each STEPS as step, index (step)}
      <li class={{ done: index < position }} aria-current={index === position ? 'step' : undefined}>
        <span class="mark">
          {#if index < position}<Check size={12} strokeWidth={3} />{:else}{index + 1}{/if}
        </span>
        <span class="name">{t.wizard.steps[step]}</span>
      </li>
    {/each}
  </ol>
  {#if wizard.step === 'proof'}
    <ProofStep {wizard} {onclose} />
  {:else}
    {const Page = $derived(PAGES[wizard.step])}
    <Page {wizard} />
  {/if}
</div>

<style>
  .wizard {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  ol {
    display: flex;
    gap: 8px;
    margin: 0 0 20px;
    padding: 0;
    color: var(--dim);
    font-size: 12px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  li:not(:last-child) {
    flex: auto;
  }
  li:not(:last-child)::after {
    flex: 1;
    height: 1px;
    margin-left: 2px;
    background: var(--line);
    content: '';
  }
  .mark {
    display: grid;
    flex: none;
    width: 20px;
    height: 20px;
    border: 1px solid var(--strong-line);
    border-radius: 50%;
    font-size: 11px;
    line-height: 1;
    place-items: center;
  }
  .done .mark {
    border-color: transparent;
    background: var(--added);
    color: var(--accent);
  }
  [aria-current] {
    color: var(--text);
  }
  [aria-current] .mark {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
  }
  @media (max-width: 620px) {
    li:not([aria-current]) .name {
      display: none;
    }
  }
</style>

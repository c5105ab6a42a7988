<script lang="ts">
  import { t } from '../locale';
  import Commands from './Commands.svelte';
  import SetupTerminal from './SetupTerminal.svelte';
  import StepPage from './StepPage.svelte';
  import { poll, type Wizard } from './wizard.svelte';

  const { wizard }: { wizard: Wizard } = $props();
  const words = t.wizard.tuning;
  let asked = $state(false);
  let hasRun = $state(false);
  const tuning = $derived(wizard.survey?.tuning);
  const terminal = $derived(wizard.activity?.terminal);
  const isReady = $derived(wizard.survey?.server.state === 'ready');
  const isApplying = $derived(
    terminal?.action === 'tune' && terminal.isRunning && !terminal.isServer,
  );
  const situation = $derived.by(() => {
    if (!tuning) return 'remote';
    if (tuning.settings.every(({ state }) => state === 'set' || state === 'ignored'))
      return 'tuned';
    return wizard.choice?.isTight ? 'tight' : 'roomy';
  });
  const showsTerminal = $derived(isApplying || (hasRun && situation !== 'tuned'));
  const advises = $derived(situation === 'tight' || (situation === 'roomy' && asked));

  // The user may as well run the steps in a terminal of their own.
  $effect(() => {
    if (advises || !isReady) return poll(() => wizard.refresh(), hasRun ? 500 : 2000);
  });

  function apply() {
    asked = hasRun = true;
    void wizard.run('tune');
  }
</script>

<StepPage
  {wizard}
  title={words.titles[situation]}
  text={situation === 'tuned' ? undefined : words[situation]}
  tone={situation === 'tuned' ? 'good' : undefined}
  onback={() => wizard.go(isReady ? 'window' : 'server')}
>
  {#if tuning && (advises || situation === 'tuned')}
    <ul>
      {#each tuning.settings as { name, value, state } (name)}
        <li class="row">
          <span class="name">{words.names[name]}</span>
          <code class="grow clip dim">{name}={value}</code>
          <span class={['state', state]}>{words.states[state]}</span>
        </li>
      {/each}
    </ul>
    <p class="source dim">
      {tuning.logSource ? words.verified(tuning.logSource) : words.unverified}
    </p>
    {#if advises}
      <p>{words.managers[tuning.manager]}</p>
      <Commands steps={tuning.steps} />
      {#if !hasRun}<p class="dim">{t.wizard.terminal.asks}</p>{/if}
    {/if}
  {:else if tuning}
    <button class="more dim" onclick={() => (asked = true)}>{words.anyway}</button>
  {/if}
  {#if terminal?.action === 'tune' && showsTerminal}<SetupTerminal {terminal} />{/if}

  {#snippet actions()}
    {const isNeeded = $derived(situation === 'tight' && !hasRun)}
    <button
      class={['button', { primary: !isNeeded }]}
      disabled={!isReady || isApplying || !wizard.model?.installed}
      onclick={() => wizard.go('proof')}
    >
      {isNeeded ? words.skip : t.wizard.next}
    </button>
    {#if advises}
      <button
        class={['button', { primary: isNeeded }]}
        disabled={wizard.busy || isApplying}
        onclick={apply}
      >
        {words.apply}
      </button>
    {/if}
  {/snippet}
</StepPage>

<style>
  ul {
    margin: 0;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  li {
    padding: 7px 12px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  .name {
    width: 150px;
    font-weight: 600;
  }
  .state,
  .source {
    color: var(--dim);
    font-size: 12px;
  }
  .source {
    margin-top: -6px;
    overflow-wrap: anywhere;
  }
  .set {
    color: var(--accent);
  }
  .unset,
  .ignored {
    color: var(--needs-you);
  }
  .primary {
    order: 1;
  }
  .more {
    width: fit-content;
    text-decoration: underline;
    text-underline-offset: 3px;
  }
</style>

<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import { t } from '../locale';
  import Commands from './Commands.svelte';
  import Computer from './Computer.svelte';
  import SetupTerminal from './SetupTerminal.svelte';
  import StepPage from './StepPage.svelte';
  import { poll, type Wizard } from './wizard.svelte';

  const { wizard }: { wizard: Wizard } = $props();
  const words = t.wizard.server;
  const server = $derived(wizard.survey?.server);
  const isReady = $derived(server?.state === 'ready');
  const terminal = $derived(wizard.activity?.terminal);
  const action = $derived(
    server?.command && server.state !== 'ready' && server.state !== 'unreachable'
      ? words.actions[server.state]
      : undefined,
  );
  /** The state in which the user clicked. A command that has done its work is not waited for. */
  let ranIn = $state<string>();
  let address = $state('');

  $effect(() => {
    if (isReady) return;
    return poll(async () => {
      const found = await wizard.backend.call('local/find', wizard.site);
      if (found.state !== server?.state) await wizard.refresh();
    });
  });

  function run() {
    ranIn = server?.state;
    void wizard.run('mend');
  }

  function connect(event: Event) {
    event.preventDefault();
    void wizard.attempt(async () => {
      await wizard.backend.call('local/connect', { ...wizard.site, address });
      await wizard.refresh();
    });
  }
</script>

<StepPage
  {wizard}
  title={server ? words.titles[server.state] : words.looking}
  text={server && (server.problem ?? words.found(server.version ?? '', server.address))}
  tone={isReady ? 'good' : undefined}
>
  {#if server?.command}
    {#if server.state === 'not_installed'}<p>{words.what}</p>{/if}
    <Commands steps={[server.command]} />
    {#if !terminal}<p class="dim">{t.wizard.terminal.asks}</p>{/if}
  {:else if isReady && wizard.survey}
    <Computer survey={wizard.survey} />
  {/if}
  {#if terminal && !isReady}
    <SetupTerminal {terminal} />
  {:else if terminal?.isRunning && terminal.isServer}
    <p class="dim">{t.wizard.terminal.serves}</p>
  {:else if terminal?.isRunning}
    <!-- An installer goes on to the drivers after it has started the server. -->
    <SetupTerminal {terminal} />
  {/if}
  {#if server}
    <details open={server.state === 'unreachable'}>
      <summary class="dim">{words.elsewhere}</summary>
      <form class="row" onsubmit={connect}>
        <input
          class="field grow"
          aria-label={words.address}
          placeholder="192.168.1.20:11434"
          spellcheck="false"
          bind:value={address}
        />
        <button class="button" disabled={wizard.busy || !address.trim()}>{words.connect}</button>
      </form>
    </details>
  {/if}

  {#snippet actions()}
    {#if server && !isReady}
      <span class="row dim"><LoaderCircle size={14} class="spin" />{words.watching}</span>
    {/if}
    {#if action}
      {const isRunning = $derived(terminal?.isRunning && ranIn === server?.state)}
      <button class="button primary" disabled={wizard.busy || isRunning} onclick={run}>
        {action}
      </button>
    {:else}
      <button class="button primary" disabled={!isReady} onclick={() => wizard.chooseModel()}>
        {t.wizard.next}
      </button>
    {/if}
  {/snippet}
</StepPage>

<style>
  summary {
    width: fit-content;
    cursor: pointer;
  }
  form {
    margin-top: 8px;
  }
</style>

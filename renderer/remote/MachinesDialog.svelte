<script lang="ts">
  import { onMount, tick } from 'svelte';
  import type { MachineView } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import MachineRow from './MachineRow.svelte';
  import type { Machines } from './machines.svelte';

  const MOST_PILLS = 8;

  const { machines, onclose }: { machines: Machines; onclose: () => void } = $props();
  const { backend, shell } = useServices();
  const words = t.machines;
  const id = $props.id();
  let address = $state('');
  let command = $state('');
  let showsCommand = $state(false);
  let problem = $state('');
  let configured = $state.raw<string[]>([]);
  let addressField: HTMLInputElement;
  let commandField: HTMLInputElement;
  const suggested = $derived(
    configured.filter((name) => !machines.all.some((machine) => machine.address === name)),
  );
  const onfail = (error: unknown) => void (problem = messageOf(error));

  onMount(() => {
    backend.call('remote/suggest', {}).then((names) => (configured = names), onfail);
    (document.querySelector<HTMLElement>('dialog [type=password]') ?? addressField).focus();
  });

  function connect(to: string) {
    problem = '';
    shell.askToNotify?.();
    // With the field folded away, a known machine keeps its command.
    const params = { address: to, command: showsCommand ? command : undefined };
    backend
      .call('remote/connect', params)
      .then(() => ([address, command, showsCommand] = ['', '', false]), onfail);
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    connect(address);
  }

  async function edit(machine: MachineView) {
    [address, command, showsCommand] = [machine.address, machine.command, true];
    await tick();
    commandField.focus();
  }

  function add(machine: MachineView) {
    onclose();
    machines.appOf(machine)?.askForProject();
  }
</script>

<Dialog title={words.title} {onclose}>
  <form {onsubmit}>
    <p class="dim">{words.about}</p>
    <div class="row">
      <input
        bind:this={addressField}
        class="field mono grow"
        aria-label={words.address}
        placeholder={words.addressExample}
        list="{id}-machines"
        spellcheck="false"
        autocapitalize="off"
        autocomplete="off"
        bind:value={address}
      />
      <datalist id="{id}-machines">
        {#each suggested as name (name)}<option value={name}></option>{/each}
      </datalist>
      <button class="button primary" disabled={!address.trim()}>{words.connect}</button>
    </div>
    {#if suggested.length > 0}
      <div class="row suggested">
        <span class="dim">{words.fromConfig}</span>
        {#each suggested.slice(0, MOST_PILLS) as name (name)}
          <button type="button" class="pill" onclick={() => connect(name)}>{name}</button>
        {/each}
      </div>
    {/if}
    <details bind:open={showsCommand}>
      <summary class="dim">{words.command}</summary>
      <input
        bind:this={commandField}
        class="field mono"
        aria-label={words.command}
        placeholder="coppice"
        spellcheck="false"
        autocapitalize="off"
        bind:value={command}
      />
      <p class="dim">{words.commandHint}</p>
    </details>
    {#if problem || machines.problem}<p class="problem" role="alert">
        {problem || machines.problem}
      </p>{/if}
  </form>
  {#if machines.all.length > 0}
    <ul>
      {#each machines.all.toReversed() as machine (machine.id)}
        <MachineRow {machine} onadd={() => add(machine)} onedit={() => edit(machine)} {onfail} />
      {/each}
    </ul>
  {/if}
</Dialog>

<style>
  form,
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  ul {
    margin: 16px 0 0;
    padding: 0;
  }
  .suggested {
    flex-wrap: wrap;
    gap: 6px;
  }
  .pill {
    border-color: var(--strong-line);
    color: var(--text);
  }
  summary {
    width: fit-content;
    cursor: pointer;
  }
  details input {
    width: 100%;
    margin: 6px 0 4px;
  }
</style>

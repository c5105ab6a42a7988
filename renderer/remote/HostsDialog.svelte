<script lang="ts">
  import { onMount, tick } from 'svelte';
  import type { HostView } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import HostRow from './HostRow.svelte';
  import type { Hosts } from './hosts.svelte';

  const MOST_PILLS = 8;

  const { hosts }: { hosts: Hosts } = $props();
  const { backend, shell } = useServices();
  const words = t.hosts;
  const id = $props.id();
  let address = $state('');
  let command = $state('');
  let showsCommand = $state(false);
  let problem = $state('');
  let configured = $state.raw<string[]>([]);
  let addressField: HTMLInputElement;
  let commandField: HTMLInputElement;
  const suggested = $derived(
    configured.filter((name) => !hosts.all.some((host) => host.address === name)),
  );
  const onclose = () => (hosts.showsDialog = false);
  const onfail = (error: unknown) => void (problem = messageOf(error));

  onMount(() => {
    backend.call('remote/suggest', {}).then((names) => (configured = names), onfail);
    (document.querySelector<HTMLElement>('dialog [type=password]') ?? addressField).focus();
  });

  function connect(to: string) {
    problem = '';
    shell.askToNotify?.();
    // With the field folded away, a known host keeps its command.
    const params = { address: to, command: showsCommand ? command : undefined };
    backend
      .call('remote/connect', params)
      .then(() => ([address, command, showsCommand] = ['', '', false]), onfail);
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    connect(address);
  }

  async function edit(host: HostView) {
    [address, command, showsCommand] = [host.address, host.command, true];
    await tick();
    commandField.focus();
  }

  function add(host: HostView) {
    onclose();
    hosts.appOf(host)?.act('add_project');
  }
</script>

<Dialog title={words.title} {onclose}>
  <form {onsubmit}>
    <p class="dim">{words.about}</p>
    <div class="row">
      <input
        bind:this={addressField}
        class="field mono grow"
        aria-label={words.host}
        placeholder={words.hostExample}
        list="{id}-hosts"
        spellcheck="false"
        autocapitalize="off"
        autocomplete="off"
        bind:value={address}
      />
      <datalist id="{id}-hosts">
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
    {#if problem || hosts.problem}<p class="problem" role="alert">
        {problem || hosts.problem}
      </p>{/if}
  </form>
  {#if hosts.all.length > 0}
    <ul>
      {#each hosts.all.toReversed() as host (host.id)}
        <HostRow {host} onadd={() => add(host)} onedit={() => edit(host)} {onfail} />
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

<script lang="ts">
  import Server from '@lucide/svelte/icons/server';
  import type { MachineView } from '../backend/contract';
  import { t } from '../locale';
  import { reachable } from '../ui/reachable';
  import { useServices } from '../ui/services';
  import MachineStatus from './MachineStatus.svelte';
  import SshQuestion from './SshQuestion.svelte';

  interface Props {
    machine: MachineView;
    onadd: () => void;
    onedit: () => void;
    onfail: (error: unknown) => void;
  }

  const { machine, onadd, onedit, onfail }: Props = $props();
  const { backend } = useServices();
  const words = t.machines;
  const { id: hostId, address, status, question } = $derived(machine);
  let isAboutToStop = $state(false);

  const connect = () => backend.call('remote/connect', { address }).catch(onfail);
  const answer = (questionId: string, answer?: string) =>
    void backend.call('remote/answer', { hostId, questionId, answer }).catch(onfail);

  function end(how: 'remote/disconnect' | 'remote/forget' | 'remote/stop') {
    isAboutToStop = false;
    backend.call(how, { hostId }).catch(onfail);
  }
</script>

<li aria-label={address}>
  <header class="row">
    <Server size={14} color="var(--dim)" />
    <h3 class="clip">{address}</h3>
    <span class="dim clip grow">{machine.version ? words.version(machine.version) : ''}</span>
    <MachineStatus {machine} />
  </header>
  {#if machine.command}<p class="mono dim clip">{machine.command}</p>{/if}
  {#if question}
    {#key question.id}
      <SshQuestion {question} onanswer={(text) => answer(question.id, text)} />
    {/key}
  {:else}
    {#if machine.problem}
      <p class={status === 'disconnected' ? 'dim' : 'problem'} role="alert">{machine.problem}</p>
    {/if}
    {#if machine.detail}<pre class="dim" {@attach reachable}>{machine.detail}</pre>{/if}
    {#if isAboutToStop && status === 'connected'}
      <p>{words.stopEnds(address)}</p>
      <div class="row">
        <button class="button" onclick={() => (isAboutToStop = false)}>{t.common.cancel}</button>
        <button class="button problem" onclick={() => end('remote/stop')}>{words.stopNow}</button>
      </div>
    {:else}
      <div class="row">
        {#if status === 'connected'}
          <button class="button" onclick={onadd}>{t.folders.title}</button>
        {:else if status !== 'connecting'}
          <button class="button" onclick={connect}>
            {status === 'disconnected' ? words.reconnect : t.common.tryAgain}
          </button>
          <button class="button" onclick={onedit}>{words.editCommand}</button>
        {/if}
        <span class="grow"></span>
        {#if status === 'connected'}
          <button class="button" onclick={() => (isAboutToStop = true)}>{words.stop}</button>
        {/if}
        {#if status !== 'disconnected' && machine.isRemembered}
          <button class="button" title={words.goOn} onclick={() => end('remote/disconnect')}>
            {words.disconnect}
          </button>
        {/if}
        <button class="button" title={words.goOn} onclick={() => end('remote/forget')}>
          {machine.isRemembered ? words.forget : t.common.cancel}
        </button>
      </div>
    {/if}
  {/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 11px 13px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  pre {
    max-height: 130px;
    overflow-y: auto;
  }
  div {
    flex-wrap: wrap;
  }
</style>

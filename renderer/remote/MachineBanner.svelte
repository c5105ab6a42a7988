<!-- Says that what is on screen is no longer live. -->
<script lang="ts">
  import { t } from '../locale';
  import type { Machines } from './machines.svelte';

  interface Props {
    machines: Machines;
    machineId: string;
    onmanage: () => void;
  }

  const { machines, machineId, onmanage }: Props = $props();
  const machine = $derived(machines.find(machineId));
  const text = $derived.by(() => {
    if (!machine || machine.status === 'connected') return undefined;
    if (machine.question) return t.machines.banner.asks(machine.address);
    if (machine.status === 'connecting') return t.machines.banner.connecting(machine.address);
    return machine.status === 'reconnecting'
      ? t.machines.banner.lost(machine.address)
      : machine.problem;
  });
</script>

{#if text}
  <p role="alert">
    {text}
    <button onclick={onmanage}>
      {machine?.question ? t.machines.answer : t.machines.details}
    </button>
  </p>
{/if}

<style>
  p {
    padding: 5px 12px;
    background: var(--needs-you);
    color: var(--background);
    text-align: center;
  }
  button {
    margin-left: 8px;
    font-weight: 600;
    text-decoration: underline;
  }
</style>

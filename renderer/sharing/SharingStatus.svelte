<!-- For the status bar, which no layout hides. -->
<script lang="ts">
  import Radio from '@lucide/svelte/icons/radio';
  import { useAgents } from '../board/context';
  import { t } from '../locale';
  import { live } from '../ui/live.svelte';
  import MachineLabel from '../ui/MachineLabel.svelte';
  import { useServices } from '../ui/services';
  import { othersOf, proposalsOf } from './people';

  const services = useServices();
  const { backend } = services;
  const agents = useAgents();
  const sharing = $derived(live(backend, 'sharing', {}));
  const proposals = $derived(proposalsOf(backend));
</script>

{#if sharing?.problem || sharing?.invitations.length}
  <button
    class={['row', { problem: sharing.problem }]}
    onclick={() => services.openScreen('share')}
  >
    <Radio size={13} />{sharing.problem ? t.share.broken : t.share.status(othersOf(backend).length)}
    <MachineLabel />
  </button>
{/if}
{#if proposals[0]}
  {const { sessionId } = $derived(proposals[0])}
  <button class="waiting" onclick={() => agents.open(sessionId)}>
    {t.proposals.count(proposals.length)}
  </button>
{/if}

<style>
  button {
    flex: none;
    gap: 5px;
  }
  button:not(.problem) {
    color: var(--accent);
  }
  button.waiting {
    color: var(--needs-you);
  }
</style>

<script lang="ts">
  import FolderLock from '@lucide/svelte/icons/folder-lock';
  import FolderCheck from '@lucide/svelte/icons/folder-check';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import ShieldOff from '@lucide/svelte/icons/shield-off';
  import { t } from '../locale';
  import type { ProtectionView } from './protection.svelte';

  interface Props {
    protection: ProtectionView;
    /** The sandbox does not hold the agent on screen, whatever its state. */
    isHosted: boolean;
    onopen: (dialog: 'trust' | 'sandbox') => void;
  }

  const { protection, isHosted, onopen }: Props = $props();
</script>

{#if protection.current}
  {const { sandbox, trust } = $derived(protection.current)}
  {#if trust.items.length > 0}
    {const trusted = $derived(trust.state === 'trusted' || trust.state === 'vouched')}
    <button
      class={['row', { attention: trust.state === 'waiting' }]}
      onclick={() => onopen('trust')}
    >
      {#if trusted}<FolderCheck size={13} />{:else}<FolderLock size={13} />{/if}
      {trusted ? t.trust.trusted : t.trust.notTrusted}
    </button>
  {/if}
  {#if isHosted}
    <span class="row attention" title={t.agents.unconfined}>
      <ShieldOff size={13} />{t.agents.noSandbox}
    </span>
  {:else if sandbox.state !== 'checking'}
    <button
      class={['row', { attention: sandbox.state === 'unavailable' }]}
      onclick={() => onopen('sandbox')}
    >
      {#if sandbox.state === 'on'}<ShieldCheck size={13} />{:else}<ShieldOff size={13} />{/if}
      {t.sandbox.states[sandbox.state]}
    </button>
  {/if}
{/if}

<style>
  button,
  span {
    flex: none;
    gap: 5px;
  }
  .attention {
    color: var(--needs-you);
  }
</style>

<!-- Says that what is on screen is no longer live. -->
<script lang="ts">
  import { t } from '../locale';
  import type { Hosts } from './hosts.svelte';

  const { hosts, hostId }: { hosts: Hosts; hostId: string } = $props();
  const host = $derived(hosts.find(hostId));
  const text = $derived.by(() => {
    if (!host || host.status === 'connected') return undefined;
    if (host.question) return t.hosts.banner.asks(host.address);
    if (host.status === 'connecting') return t.hosts.banner.connecting(host.address);
    return host.status === 'reconnecting' ? t.hosts.banner.lost(host.address) : host.problem;
  });
</script>

{#if text}
  <p role="alert">
    {text}
    <button onclick={() => (hosts.showsDialog = true)}>
      {host?.question ? t.hosts.answer : t.hosts.details}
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

<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import { timeOf } from '../sharing/people';
  import Watchers from '../sharing/Watchers.svelte';
  import { useServices } from '../ui/services';

  const { sessionId, children }: { sessionId?: string; children: Snippet } = $props();
  const { backend } = useServices();
</script>

<header class="row">
  <div class="row grow">{@render children()}</div>
  <Watchers {sessionId} />
  {#if backend.guest}
    {const { name, role, expiresAt } = $derived(backend.guest)}
    <span class="pill" title={t.guest.until(timeOf(expiresAt))}>
      <span class="clip">{name === role ? name : t.guest.as(name, role)}</span>
    </span>
  {/if}
</header>

<style>
  header {
    flex: none;
    min-height: 44px;
    padding: 2px 10px 2px 14px;
    border-bottom: 1px solid var(--line);
  }
  .pill {
    max-width: 35%;
  }
</style>

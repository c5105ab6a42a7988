<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';
  import { live } from '../ui/live.svelte';
  import { useServices } from '../ui/services';

  const { backend, toasts } = useServices();
  const notice = $derived(live(backend, 'update', {}));
  const offered = $derived(notice?.offered);
</script>

{#if notice && offered}
  {const { canInstall, isInstalling } = $derived(notice)}
  <div class="row" role="status">
    {#if isInstalling}
      {t.update.installing}
    {:else if canInstall}
      <button onclick={() => backend.call('update/install', {}).catch(toasts.report)}>
        {t.update.installVersion(offered)}
      </button>
    {:else}
      <span class="clip" title={t.update.runCommand(offered)}>{t.update.runCommand(offered)}</span>
    {/if}
    <button
      class="icon-button"
      aria-label={t.update.dismiss}
      title={t.update.dismiss}
      onclick={() => backend.call('update/dismiss', { version: offered }).catch(toasts.report)}
    >
      <X size={12} />
    </button>
  </div>
{/if}

<style>
  div {
    gap: 0;
    color: var(--accent);
  }
</style>

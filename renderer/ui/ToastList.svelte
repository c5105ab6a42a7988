<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';
  import { useServices } from './services';

  const { toasts } = useServices();
</script>

<div class="toasts" aria-live="polite">
  {#each toasts.shown as toast (toast)}
    <div class={['toast row', { error: toast.isError }]} role={toast.isError ? 'alert' : 'status'}>
      <p class="grow">{toast.text}</p>
      <button
        class="icon-button"
        aria-label={t.common.dismiss}
        onclick={() => toasts.dismiss(toast)}
      >
        <X size={14} />
      </button>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    z-index: 30;
    top: 52px;
    right: 12px;
    display: grid;
    gap: 8px;
    max-width: min(420px, 100vw - 24px);
  }
  .toast {
    padding: 6px 6px 6px 12px;
    border: 1px solid var(--strong-line);
    border-radius: 8px;
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }
  .error {
    border-color: var(--failed);
  }
</style>

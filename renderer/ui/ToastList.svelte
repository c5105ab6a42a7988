<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';
  import { useServices } from './services';

  const { toasts } = useServices();

  /** What was shown last lies on top, also of a dialog. */
  function keepOnTop(list: HTMLElement) {
    void toasts.shown.length;
    list.togglePopover(false);
    list.togglePopover(true);
  }
</script>

<div class="toasts" popover="manual" aria-live="polite" {@attach keepOnTop}>
  {#each toasts.shown as toast (toast)}
    <div class={['toast row', { error: toast.isError }]} role={toast.isError ? 'alert' : 'status'}>
      <p class="grow">{toast.text}</p>
      {#if toast.action}
        <button class="button" onclick={() => (toast.action?.run(), toasts.dismiss(toast))}>
          {toast.action.label}
        </button>
      {/if}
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
    inset: 52px 12px auto auto;
    margin: 0;
    padding: 0;
    overflow: visible;
    border: 0;
    background: none;
    color: inherit;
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
  .button {
    flex: none;
  }
  .error {
    border-color: var(--failed);
  }
</style>

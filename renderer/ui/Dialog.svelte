<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import MachineLabel from './MachineLabel.svelte';

  interface Props {
    title: string;
    onclose: () => void;
    wide?: boolean;
    /** A width in pixels, where neither of the usual two fits. */
    width?: number;
    children: Snippet;
  }

  const { title, onclose, wide = false, width, children }: Props = $props();
  let dialog: HTMLDialogElement;
  let isClosed = false;

  $effect(() => dialog.showModal());

  /** The `close` event can come after the next key, and would close the dialog which that opened. */
  function close() {
    if (isClosed) return;
    isClosed = true;
    dialog?.close();
    onclose();
  }
</script>

<!-- The window's own keys, Esc above all, are not meant while a dialog is open. -->
<dialog
  bind:this={dialog}
  class={{ wide }}
  style:width={width && `${width}px`}
  aria-label={title}
  closedby="any"
  oncancel={({ target }) => target === dialog && close()}
  onclose={close}
  onkeydown={(event) => event.stopPropagation()}
>
  <header class="row">
    <h2 class="grow">{title}</h2>
    <MachineLabel />
    <button class="icon-button" aria-label={t.common.close} onclick={close}>
      <X size={16} />
    </button>
  </header>
  <div class="body">{@render children()}</div>
</dialog>

<style>
  dialog[open] {
    display: flex;
    flex-direction: column;
    width: 580px;
    max-width: calc(100vw - 24px);
    max-height: 86vh;
    padding: 0;
    border: 1px solid var(--strong-line);
    border-radius: 10px;
    background: var(--background);
    box-shadow: var(--shadow);
    color: inherit;
    font-size: 13px;
  }
  dialog[open].wide {
    width: 1400px;
  }
  dialog::backdrop {
    background: #0007;
  }
  header {
    padding: 10px 10px 10px 18px;
    border-bottom: 1px solid var(--line);
    font-size: 14px;
  }
  .body {
    padding: 16px 18px;
    overflow: auto;
  }
</style>

<!-- Shown over the corner of a message, while the pointer or the focus is on it. -->
<script lang="ts">
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';
  import { useTimeTravel } from './time-travel';

  const { rowId, text, busy }: { rowId: string; text: string; busy: boolean } = $props();
  const travel = useTimeTravel();
  const entryId = $derived(rowId.split(':')[0] ?? '');
</script>

<div class="actions row dim">
  <button
    disabled={busy}
    title={busy ? t.restore.stopFirst : undefined}
    onclick={() => travel.restore({ type: 'rewind', entryId })}
  >
    {t.restore.rewindHere}
  </button>
  <button onclick={() => travel.fork(entryId)}>{t.restore.fork}</button>
  <CopyButton {text} />
</div>

<style>
  .actions {
    position: absolute;
    z-index: 1;
    right: 6px;
    bottom: 0;
    gap: 0;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--raised);
    font-size: 12px;
  }
  :global(:not(:hover)) > .actions:not(:focus-within) {
    opacity: 0;
    pointer-events: none;
  }
  button {
    padding: 4px 8px;
  }
  button:enabled:hover {
    background: var(--hover);
    color: var(--text);
  }
</style>

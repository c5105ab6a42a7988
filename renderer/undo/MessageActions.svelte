<script lang="ts">
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';
  import { entryOf, useTimeTravel } from './time-travel';

  interface Props {
    rowId: string;
    text: string;
    busy: boolean;
    /** Another agent cannot go on from an earlier message. */
    branches: boolean;
    /** Shown over the corner of its row, while the pointer or the focus is on that. */
    floats?: boolean;
  }

  const { rowId, text, busy, branches, floats = false }: Props = $props();
  const travel = useTimeTravel();
  const entryId = $derived(entryOf(rowId));
</script>

<div class={['actions row dim', { floats }]}>
  {#if branches}<button
      disabled={busy}
      title={busy ? t.restore.stopFirst : undefined}
      onclick={() => travel.restore({ type: 'rewind', entryId })}
    >
      {t.restore.rewindHere}
    </button>
    <button onclick={() => travel.fork(entryId)}>{t.restore.fork}</button>
  {/if}<CopyButton {text} />
</div>

<style>
  .actions {
    justify-content: end;
    gap: 0;
    font-size: 12px;
  }
  @media (hover: hover) {
    .floats {
      position: absolute;
      z-index: 1;
      right: 6px;
      bottom: 0;
      border: 1px solid var(--line);
      border-radius: 7px;
      background: var(--raised);
    }
    :global(:not(:hover)) > .floats:not(:focus-within) {
      opacity: 0;
      pointer-events: none;
    }
  }
  button {
    padding: 4px 8px;
  }
  button:enabled:hover {
    background: var(--hover);
    color: var(--text);
  }
</style>

<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Note } from '../backend/contract';
  import { t } from '../locale';
  import { ago, revealHidden } from '../ui/format';
  import { reachable } from '../ui/reachable';

  interface Props {
    note: Note;
    /** Editing is not offered while another note is being edited. */
    onedit: (() => void) | undefined;
    ondelete: () => void;
  }

  const { note, onedit, ondelete }: Props = $props();
  const when = $derived(ago(note.changedAt, Date.now()));
</script>

<div class="note">
  <div>
    {#if note.title}<h3>{note.title}</h3>{/if}
    <p class="text" {@attach reachable}>{revealHidden(note.text)}</p>
    <p class="dim clip" title={note.said ?? note.name}>
      {[when, note.isLearned && t.memory.learned, note.said && t.memory.said(note.said)]
        .filter(Boolean)
        .join(' · ')}
    </p>
  </div>
  <button
    class="icon-button"
    aria-label={t.memory.edit}
    title={t.memory.edit}
    disabled={!onedit}
    onclick={onedit}
  >
    <Pencil size={14} />
  </button>
  <button
    class="icon-button"
    aria-label={t.memory.delete}
    title={t.memory.delete}
    onclick={ondelete}
  >
    <Trash size={14} />
  </button>
</div>

<style>
  .note {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto auto;
    overflow-wrap: anywhere;
  }
  .text {
    max-height: 12lh;
    overflow-y: auto;
    white-space: pre-wrap;
  }
  .dim {
    font-size: 12px;
  }
</style>

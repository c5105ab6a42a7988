<script lang="ts">
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import ConflictFiles from './ConflictFiles.svelte';
  import { conflictsOf, hasMetConflict } from './conflicts';
  import ForecastProblem from './ForecastProblem.svelte';

  const { folder, worktree, onCard = false }: WorktreeProps & { onCard?: boolean } = $props();
  const { backend } = useServices();
  const conflicts = $derived(conflictsOf(backend, folder, worktree.name));
  const isMet = $derived(hasMetConflict(backend, folder, worktree));
  const note = $derived.by(() => {
    const [first] = conflicts;
    if (!first) return undefined;
    const name = first.files[0]?.split('/').at(-1) ?? '';
    return t.conflicts.note(first.other, name, first.files.length - 1, conflicts.length - 1, isMet);
  });
  let open = $state(false);

  $effect(() => {
    if (!note) open = false;
  });
</script>

{#if note && !backend.may('conflicts/hunks')}
  <p class="on-card">{note}</p>
{:else if note}
  <button
    class={onCard ? 'on-card' : 'pill'}
    title={note}
    aria-haspopup="dialog"
    onclick={() => (open = true)}
  >
    <!-- The title bar has room for a word or two. -->
    {onCard ? note : isMet ? t.conflicts.show : t.conflicts.ahead}
  </button>
  {#if open}
    <div>
      <Dialog title={t.conflicts.title} onclose={() => (open = false)}>
        {#each conflicts as conflict (conflict.sides
          .map((side) => side.type + side.name)
          .join(' '))}
          <ConflictFiles {folder} {conflict} />
        {/each}
      </Dialog>
    </div>
  {/if}
{/if}
<ForecastProblem {folder} {worktree} />

<style>
  button,
  p {
    border: 1px solid color-mix(in srgb, var(--needs-you) 45%, transparent);
    color: var(--needs-you);
  }
  .pill {
    flex: none;
  }
  .on-card {
    position: relative;
    padding: 4px 9px;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  div {
    display: contents;
    white-space: normal;
  }
  div > :global(dialog[open]) {
    width: 960px;
  }
</style>

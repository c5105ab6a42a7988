<script lang="ts">
  import type { CommandOutput, WorktreeView } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import { landedOf, removedOf } from './worktrees.svelte';

  const { folder, worktrees }: { folder: string; worktrees: WorktreeView[] } = $props();
  const { backend, toasts } = useServices();
  let cleared = $state.raw<CommandOutput<'landing/clear'>>();
  let busy = $state(false);
  let problem = $state('');

  // Some may have been restored, emptied or removed one by one since.
  const restorable = $derived(
    (cleared?.removed ?? []).flatMap(
      (id) => removedOf(backend, folder)?.find((each) => each.id === id) ?? [],
    ),
  );
  const kept = $derived(
    (cleared?.kept ?? []).filter(({ name }) => worktrees.some((each) => each.name === name)),
  );

  const names = $derived(
    worktrees
      .filter((each) => landedOf(backend, folder, each)?.isClearable)
      .map(({ name }) => name)
      .filter((name) => !kept.some((each) => each.name === name)),
  );

  async function attempt(work: () => Promise<void>) {
    [busy, problem] = [true, ''];
    await work().catch((error: unknown) => (problem = messageOf(error)));
    busy = false;
  }

  async function clear() {
    cleared = await backend.call('landing/clear', { folder, names });
  }

  async function undo() {
    for (const { id, name } of restorable) {
      const restored = await backend.call('worktree/restore', { folder, name: id });
      if (restored.name !== name) toasts.note(t.worktrees.restoredAs(name, restored.name));
    }
    cleared = undefined;
  }
</script>

{#if names.length + restorable.length + kept.length > 0 || problem}
  <div>
    {#if names.length > 0}
      <p class="row">
        <span class="grow">{t.worktrees.landedCount(names.length)}</span>
        <button class="button" disabled={busy} onclick={() => attempt(clear)}>
          {t.worktrees.clear}
        </button>
      </p>
    {/if}
    {#if restorable.length > 0}
      <p class="row">
        <span class="grow" role="status">{t.worktrees.cleared(restorable.length)}</span>
        <button class="button" disabled={busy} onclick={() => attempt(undo)}>
          {t.worktrees.undo}
        </button>
      </p>
    {/if}
    {#each kept as { name, problem: reason } (name)}
      <p class="kept" role="status">{t.worktrees.stays(name)} {reason}</p>
    {/each}
    {#if problem}<pre class="problem" role="alert">{problem}</pre>{/if}
  </div>
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    margin-top: 14px;
    padding: 8px 10px;
    border-radius: 6px;
    background: var(--sidebar);
  }

  button {
    flex: none;
  }

  .kept {
    color: var(--needs-you);
    overflow-wrap: anywhere;
  }
</style>

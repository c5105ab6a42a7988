<script lang="ts">
  import type { RemovedWorktree } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import DiskUse from './DiskUse.svelte';
  import KeptFiles from './KeptFiles.svelte';
  import { daysLeft, removedOf } from './worktrees.svelte';

  const { folder }: { folder: string } = $props();
  const { backend, toasts } = useServices();
  const removed = $derived(removedOf(backend, folder) ?? []);
  /** The worktrees that the user is being asked about deleting, without any removed meanwhile. */
  let doomed = $state.raw<RemovedWorktree[]>();
  let busy = $state(false);
  let problem = $state('');

  async function attempt(work: () => Promise<unknown>) {
    [busy, problem] = [true, ''];
    await work().catch((error: unknown) => (problem = messageOf(error)));
    [busy, doomed] = [false, undefined];
  }

  async function restore({ id, name }: RemovedWorktree) {
    const restored = await backend.call('worktree/restore', { folder, name: id });
    if (restored.name !== name) toasts.note(t.worktrees.restoredAs(name, restored.name));
  }

  const empty = (chosen: RemovedWorktree[]) =>
    backend.call('worktree/empty', { folder, names: chosen.map(({ id }) => id) });
</script>

{#if removed.length > 0}
  <section aria-label={t.worktrees.removed}>
    <div class="row">
      <h3 class="grow">{t.worktrees.removed}</h3>
      <button class="button" disabled={busy || !!doomed} onclick={() => (doomed = removed)}>
        {t.worktrees.empty}
      </button>
    </div>
    {#if doomed}
      {const chosen = $derived(doomed)}
      <p role="alert">{t.worktrees.emptyQuestion(chosen.map(({ name }) => name))}</p>
      <div class="row wrap">
        <button class="button problem" disabled={busy} onclick={() => attempt(() => empty(chosen))}>
          {t.worktrees.deleteForGood}
        </button>
        <button class="button" onclick={() => (doomed = undefined)}>{t.common.cancel}</button>
      </div>
    {/if}
    {#if problem}<pre class="problem" role="alert">{problem}</pre>{/if}
    <ul>
      {#each removed as each (each.id)}
        {const id = $derived(each.id)}
        <li aria-label={each.name}>
          <div class="row wrap">
            <span class="mono clip" title={id}>{each.name}</span>
            <span class="pill">{t.worktrees.keptFor(daysLeft(each))}</span>
            <DiskUse {folder} name={id} />
            <button class="button" disabled={busy} onclick={() => attempt(() => restore(each))}>
              {t.worktrees.restore}
            </button>
          </div>
          <KeptFiles {folder} name={id} />
        </li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  section,
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  section {
    margin-top: 18px;
  }
  h3 {
    margin: 0;
    font-size: inherit;
  }
  ul {
    margin: 0;
    padding: 0;
  }
  li {
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }
  .wrap {
    flex-wrap: wrap;
  }
</style>

<script lang="ts">
  import type { Holding } from '../backend/contract';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import DiskUse from './DiskUse.svelte';
  import HoldingsList from './HoldingsList.svelte';
  import KeptFiles from './KeptFiles.svelte';
  import { landedOf, type WorktreeProps } from './worktrees.svelte';

  const { folder, worktree }: WorktreeProps = $props();
  const { backend } = useServices();
  const name = $derived(worktree.name);
  const phase = $derived(worktree.state);
  const landed = $derived(landedOf(backend, folder, worktree));
  const isCheckedOut = $derived(worktree.state !== 'archived' && worktree.state !== 'missing');
  /** The work that the user is being asked about losing. */
  let holdings = $state.raw<Holding[]>();
  let hasChanged = $state(false);
  let busy = $state(false);
  let problem = $state('');

  async function attempt(work: () => Promise<unknown>) {
    [busy, problem] = [true, ''];
    await work().catch((error: unknown) => (problem = messageOf(error)));
    busy = false;
  }

  async function remove() {
    const found = await backend.call('worktree/holdings', { folder, name });
    if (found.length > 0) [holdings, hasChanged] = [found, false];
    else await backend.call('worktree/remove', { folder, name });
  }

  async function discard(seen: Holding[]) {
    try {
      await backend.call('worktree/remove', { folder, name, discard: true, seen });
    } catch (error) {
      const now = await backend.call('worktree/holdings', { folder, name });
      if (JSON.stringify(now) === JSON.stringify(seen)) throw error;
      [holdings, hasChanged] = [now, true];
    }
  }

  const act = (command: 'worktree/archive' | 'worktree/ready') =>
    attempt(() => backend.call(command, { folder, name }));
</script>

<li aria-label={name}>
  <div class="row wrap">
    <span class="mono clip" title={worktree.path}>{name}</span>
    {#if worktree.state !== 'ready'}<span class="pill">
        {t.worktrees.states[worktree.state]}
      </span>{/if}
    {#if landed}
      <span class={['pill', landed.state]}>
        <span class="clip">{t.worktrees.landed[landed.state](landed.base)}</span>
      </span>
    {:else if worktree.progress}<Counts
        added={worktree.progress.added}
        removed={worktree.progress.removed}
      />{/if}
    <span class="row actions">
      {#key phase}<DiskUse {folder} {name} />{/key}
      <button
        class="button"
        disabled={busy}
        onclick={() => act(isCheckedOut ? 'worktree/archive' : 'worktree/ready')}
      >
        {isCheckedOut ? t.worktrees.archive : t.worktrees.restore}
      </button>
      <button
        class="button"
        disabled={busy || holdings !== undefined}
        onclick={() => attempt(remove)}
      >
        {t.worktrees.remove}
      </button>
    </span>
  </div>
  {#if phase === 'archived' && !holdings}<KeptFiles {folder} {name} />{/if}
  {#if holdings}
    {const seen = $derived(holdings)}
    {#if hasChanged}<p class="problem" role="alert">{t.worktrees.hasChanged}</p>{/if}
    <p>{t.worktrees.holdsWork(name)}</p>
    <HoldingsList {holdings} />
    <p class="dim">{t.worktrees.staysRestorable}</p>
    <div class="row wrap">
      <button class="button problem" disabled={busy} onclick={() => attempt(() => discard(seen))}>
        {t.worktrees.discard}
      </button>
      <button class="button" onclick={() => (holdings = undefined)}>{t.common.cancel}</button>
    </div>
  {/if}
  {#if problem}<pre class="problem" role="alert">{problem}</pre>{/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }
  .actions {
    flex: none;
    margin-inline-start: auto;
  }

  .landed {
    color: var(--accent);
  }

  .held {
    color: var(--needs-you);
  }

  .wrap {
    flex-wrap: wrap;
  }
</style>

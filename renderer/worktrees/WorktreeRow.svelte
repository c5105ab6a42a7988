<script lang="ts">
  import type { Holding } from '../backend/contract';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import { reachable } from '../ui/reachable';
  import type { WorktreeProps } from './slot';

  const { folder, worktree }: WorktreeProps = $props();
  const { backend } = useServices();
  const MOST_LISTED = 50;
  const name = $derived(worktree.name);
  const isCheckedOut = $derived(worktree.state !== 'archived' && worktree.state !== 'missing');
  /** Set while the user is asked whether to lose them. */
  let holdings = $state.raw<Holding[]>();
  let busy = $state(false);
  let problem = $state('');

  async function attempt(work: () => Promise<unknown>) {
    [busy, problem] = [true, ''];
    await work().catch((error: unknown) => (problem = messageOf(error)));
    busy = false;
  }

  async function remove() {
    const found = await backend.call('worktree/holdings', { folder, name });
    if (found.length > 0) holdings = found;
    else await backend.call('worktree/remove', { folder, name });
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
    {#if worktree.progress}<Counts
        added={worktree.progress.added}
        removed={worktree.progress.removed}
      />{/if}
    <span class="size dim grow">
      {#if isCheckedOut}
        {#await backend.call('worktree/diskUse', { folder, name }) then { bytes }}
          {t.worktrees.size(Math.ceil(bytes / 2 ** 20))}
        {:catch error}
          {messageOf(error)}
        {/await}
      {/if}
    </span>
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
  </div>
  {#if holdings}
    <p>{t.worktrees.wouldLose(name)}</p>
    <div class="holdings" {@attach reachable}>
      {#each holdings.slice(0, MOST_LISTED) as { kind, what }, index (index)}
        <p class="row">
          <code class="clip grow" title={what}>{what}</code><span class="dim">
            {t.worktrees.holdings[kind]}
          </span>
        </p>
      {/each}
      {#if holdings.length > MOST_LISTED}<p class="dim">
          {t.worktrees.andMore(holdings.length - MOST_LISTED)}
        </p>{/if}
    </div>
    <div class="row wrap">
      <button
        class="button problem"
        disabled={busy}
        onclick={() =>
          attempt(() => backend.call('worktree/remove', { folder, name, discard: true }))}
      >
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
  .wrap {
    flex-wrap: wrap;
  }
  .size {
    text-align: end;
    white-space: nowrap;
  }
  .holdings {
    max-height: 180px;
    padding: 6px 10px;
    overflow-y: auto;
    border-radius: 6px;
    background: var(--sidebar);
  }
</style>

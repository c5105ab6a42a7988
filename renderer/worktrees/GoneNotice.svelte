<!-- Above the composer of a conversation whose worktree has been removed. -->
<script lang="ts">
  import type { SessionSummary } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { belongsTo, daysLeft, removedOf, worktreesOf } from './worktrees.svelte';

  interface Props {
    folder: string;
    session: SessionSummary;
    onopen: (sessionId: string) => void;
  }

  const { folder, session, onopen }: Props = $props();
  const { backend, toasts } = useServices();
  const all = $derived(removedOf(backend, folder));
  const isIts = (each: { path: string; formerPaths?: string[]; createdAt: number }) =>
    [each.path, ...(each.formerPaths ?? [])].some((path) => belongsTo(session, { ...each, path }));
  const removed = $derived(all?.find(isIts));
  const renamed = $derived(worktreesOf(backend, folder)?.find(isIts));
  const text = $derived.by(() => {
    if (renamed) return t.worktrees.renamed(renamed.name);
    return removed ? t.worktrees.gone(daysLeft(removed)) : t.worktrees.goneForGood;
  });
  let busy = $state(false);

  async function follow(opened: Promise<{ sessionId: string }>) {
    // This notice is gone by the time that the engine answers.
    const [from, open] = [session.id, onopen];
    busy = true;
    await opened.then(({ sessionId }) => sessionId === from || open(sessionId), toasts.report);
    busy = false;
  }

  const call = (name: 'session/restoreWorktree' | 'session/move') =>
    follow(backend.call(name, { sessionId: session.id }));
</script>

{#if all}
  <Notice level="warning" {text}>
    {#if removed || renamed}
      <button class="button" disabled={busy} onclick={() => call('session/restoreWorktree')}>
        {renamed ? t.worktrees.goOnThere : t.worktrees.restore}
      </button>
    {/if}
    <button class="button" disabled={busy} onclick={() => call('session/move')}>
      {t.worktrees.goOnInProject}
    </button>
  </Notice>
{/if}

<!-- Above the composer: how the set-up is going, or why nobody can work here. -->
<script lang="ts">
  import Notice from '../conversation/Notice.svelte';
  import ViewBlock from '../conversation/ViewBlock.svelte';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import LacksNotice from './LacksNotice.svelte';
  import type { WorktreeProps } from './worktrees.svelte';

  interface Props extends WorktreeProps {
    sessionId: string;
    onmanage: () => void;
  }

  const { sessionId, folder, worktree, onmanage }: Props = $props();
  const { backend, toasts } = useServices();
  const SHOWN_LINES = 10;
  const KEPT_CHARACTERS = 4000;
  const name = $derived(worktree.name);
  const phase = $derived(worktree.state);
  let output = $state('');
  const shown = $derived(
    (phase === 'failed' ? (worktree.problem ?? '') : output)
      .trimEnd()
      .split('\n')
      .slice(-SHOWN_LINES)
      .join('\n'),
  );

  $effect(() => {
    if (phase !== 'preparing') return;
    const add = ({ type, text }: { type: string; text: string }) =>
      (output = ((type === 'snapshot' ? '' : output) + text).slice(-KEPT_CHARACTERS));
    return backend.subscribe('worktree/output', { folder, name }, add, toasts.report);
  });

  const act = (command: 'worktree/ready' | 'worktree/skipInstalls') =>
    backend.call(command, { folder, name }).catch(toasts.report);
  const setUp = () => backend.call('session/setUp', { sessionId }).catch(toasts.report);
</script>

{#if phase !== 'ready'}
  <Notice
    level={phase === 'failed' ? 'error' : phase === 'preparing' ? 'info' : 'warning'}
    text={t.worktrees[phase]}
  >
    {#if phase !== 'preparing'}
      <button
        class="button primary"
        onclick={() => (phase === 'failed' ? setUp() : act('worktree/ready'))}
      >
        {phase === 'failed' ? t.common.tryAgain : t.worktrees.restore}
      </button>
    {:else if worktree.isInstalling && backend.may('worktree/skipInstalls')}
      <button class="button" onclick={() => act('worktree/skipInstalls')}>
        {t.worktrees.skipInstalls}
      </button>
    {/if}
    {#if phase === 'failed'}<button class="button" onclick={onmanage}>
        {t.worktrees.scripts}
      </button>{/if}
  </Notice>
  {#if shown && (phase === 'failed' || phase === 'preparing')}<ViewBlock
      view={{ type: 'text', text: shown }}
    />{/if}
{:else if worktree.lacks?.length && backend.may('worktree/install')}
  <LacksNotice {folder} {worktree} {onmanage} />
{/if}

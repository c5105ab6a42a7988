<!-- One attempt of a race as a running page. -->
<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { worktreesOf } from '../worktrees/worktrees.svelte';
  import PreviewPane from './PreviewPane.svelte';

  const { folder, name, sessionId }: { folder: string; name: string; sessionId: string } = $props();
  const { backend, toasts } = useServices();
  const worktree = $derived(worktreesOf(backend, folder)?.find((each) => each.name === name));
  const start = () =>
    backend.call('worktree/serve', { folder, name, running: true }).catch(toasts.report);
</script>

<PreviewPane {sessionId} view={{ isVisible: true }}>
  {#if worktree?.server}
    <button
      class="button"
      disabled={worktree.server.running || worktree.state !== 'ready'}
      onclick={start}
    >
      {t.worktrees.startServer}
    </button>
  {:else if worktree}
    <p class="dim">{t.preview.noRunScript}</p>
  {/if}
</PreviewPane>

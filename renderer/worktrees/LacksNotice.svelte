<!-- The installs that a worktree had to do without. Its agent can work all the same. -->
<script lang="ts">
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import { reachable } from '../ui/reachable';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from './worktrees.svelte';

  const { folder, worktree, onmanage }: WorktreeProps & { onmanage: () => void } = $props();
  const { backend, toasts } = useServices();
  const name = $derived(worktree.name);
  const text = $derived(worktree.lacks?.map(({ problem }) => problem).join('\n') ?? '');
  let dismissed = $state('');
  let output = $state('');

  $effect(() => {
    const add = ({ type, text }: { type: string; text: string }) =>
      (output = (type === 'snapshot' ? '' : output) + text);
    return backend.subscribe('worktree/output', { folder, name }, add, toasts.report);
  });

  const install = () => backend.call('worktree/install', { folder, name }).catch(toasts.report);
</script>

{#if dismissed !== name}
  <Notice level="warning" {text}>
    <button class="button" onclick={install}>{t.common.tryAgain}</button>
    <button class="button" onclick={onmanage}>{t.worktrees.scripts}</button>
    <button class="button" onclick={() => (dismissed = name)}>{t.common.dismiss}</button>
  </Notice>
  {#if output}
    <details>
      <summary class="dim">{t.landing.output}</summary>
      <pre {@attach reachable}>{output}</pre>
    </details>
  {/if}
{/if}

<style>
  details {
    margin-left: 22px;
  }
  summary {
    cursor: pointer;
  }
  pre {
    max-height: 180px;
    padding: 6px 9px;
    overflow: auto;
    border-radius: 6px;
    background: var(--sidebar);
  }
</style>

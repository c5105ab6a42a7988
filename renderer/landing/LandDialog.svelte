<script lang="ts">
  import { untrack } from 'svelte';
  import { t } from '../locale';
  import Select, { choicesFrom } from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import { land } from './landings';
  import MessageDialog from './MessageDialog.svelte';

  interface Props extends WorktreeProps {
    action: 'land' | 'pull_request' | 'push';
    onclose: () => void;
  }

  const { folder, worktree, action, onclose }: Props = $props();
  const services = useServices();
  const typed = untrack(() => new Typed(`landing:${worktree.path}:${worktree.createdAt}`, ''));
  let method = $state<'' | 'merge' | 'squash'>('');

  function submit(message: string) {
    const names = [worktree.name];
    const order = { folder, names, action, message, method: method || undefined };
    // After a failure, the next try starts from this message.
    void land(services, order).then(([landing]) => {
      if (landing?.state === 'landed' || landing?.state === 'pushed') typed.clear();
    });
  }
</script>

<MessageDialog
  title={t.landing.titles[action](worktree.base)}
  verb={t.landing.submit[action]}
  load={() => services.backend.call('landing/draft', { folder, name: worktree.name })}
  {typed}
  {submit}
  {onclose}
>
  {#if action !== 'push'}
    <Select
      aria-label={t.landing.method}
      choices={choicesFrom(t.landing.methods)}
      bind:value={method}
    />
  {/if}
</MessageDialog>

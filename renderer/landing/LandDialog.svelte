<script lang="ts">
  import { t } from '../locale';
  import Select, { choicesFrom } from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import { land } from './landings';
  import MessageDialog from './MessageDialog.svelte';

  interface Props extends WorktreeProps {
    action: 'land' | 'pull_request' | 'push';
    onclose: () => void;
  }

  const { folder, worktree, action, onclose }: Props = $props();
  const services = useServices();
  let method = $state<'' | 'merge' | 'squash'>('');

  function submit(message: string) {
    const names = [worktree.name];
    void land(services, { folder, names, action, message, method: method || undefined });
  }
</script>

<MessageDialog
  title={t.landing.titles[action](worktree.base)}
  verb={t.landing.submit[action]}
  load={() => services.backend.call('landing/draft', { folder, name: worktree.name })}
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

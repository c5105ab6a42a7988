<script lang="ts">
  import GitCommitHorizontal from '@lucide/svelte/icons/git-commit-horizontal';
  import { t } from '../locale';
  import CommitDialog from './CommitDialog.svelte';

  const { sessionId }: { sessionId: string } = $props();
  let open = $state(false);
</script>

<button
  class="icon-button"
  aria-label={t.commit.open}
  title={t.commit.open}
  onclick={() => (open = true)}
>
  <GitCommitHorizontal size={16} />
</button>
{#if open}<CommitDialog target={{ sessionId }} onclose={() => (open = false)} />{/if}

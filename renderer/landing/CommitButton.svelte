<script lang="ts">
  import GitCommitHorizontal from '@lucide/svelte/icons/git-commit-horizontal';
  import { t } from '../locale';
  import CommitDialog from './CommitDialog.svelte';

  const { sessionId }: { sessionId: string } = $props();
  let open = $state(false);
</script>

<button class="button" onclick={() => (open = true)}>
  <GitCommitHorizontal size={14} />{t.commit.open}
</button>
{#if open}<CommitDialog target={{ sessionId }} onclose={() => (open = false)} />{/if}

<script lang="ts">
  import type { WorktreeProps } from '../worktrees/slot';

  const { worktree }: WorktreeProps = $props();
</script>

<span hidden>{worktree.name}</span>

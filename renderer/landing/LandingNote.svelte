<!-- For a card: the latest landing, its actions, and the way to land. -->
<script lang="ts">
  import { hasMetConflict } from '../review/conflicts';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/slot';
  import LandButton from './LandButton.svelte';
  import { isUnderWay, isLanded, landingOf, needsYou } from './landings';
  import LandingState from './LandingState.svelte';

  const { folder, worktree }: WorktreeProps = $props();
  const { backend } = useServices();
  const hasWork = $derived(!!worktree.progress?.files && !isLanded(backend, folder, worktree));
</script>

<LandingState {folder} {worktree} onlyActions={hasMetConflict(backend, folder, worktree)}>
  {#if hasWork && !isUnderWay(landingOf(backend, folder, worktree))}
    <LandButton {folder} {worktree} primary={!needsYou(backend, folder, worktree)} />
  {/if}
</LandingState>

<!-- For a card: the latest landing, its actions, and the way to land. -->
<script lang="ts">
  import { hasMetConflict } from '../review/conflicts';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import LandButton from './LandButton.svelte';
  import { headlineOf, isUnderWay, isLanded, landingOf, needsYou } from './landings';
  import LandingState from './LandingState.svelte';

  const { folder, worktree }: WorktreeProps = $props();
  const { backend } = useServices();
  const landing = $derived(landingOf(backend, folder, worktree));
  const hasWork = $derived(!!worktree.progress?.files && !isLanded(backend, folder, worktree));
</script>

{#if backend.may('landing/land')}<LandingState
    {folder}
    {worktree}
    onlyActions={hasMetConflict(backend, folder, worktree)}
  >
    {#if hasWork && !isUnderWay(landing)}
      <LandButton {folder} {worktree} primary={!needsYou(backend, folder, worktree)} />
    {/if}
  </LandingState>{:else if landing}<p class="dim">{headlineOf(landing)}</p>{/if}

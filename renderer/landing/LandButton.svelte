<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import { isUnderWay, land, landingOf } from './landings';

  const { folder, worktree, primary = true }: WorktreeProps & { primary?: boolean } = $props();
  const services = useServices();
  const landing = $derived(landingOf(services.backend, folder, worktree));
  const hasWork = $derived(worktree.progress?.files !== 0 || landing?.state === 'reverted');
  const isUsable = $derived(/ready|failed/.test(worktree.state) && hasWork);
</script>

<button
  class={['button', { primary }]}
  title={t.landing.landHint(worktree.base)}
  disabled={!isUsable || isUnderWay(landing)}
  onclick={() => land(services, { folder, names: [worktree.name] })}
>
  {t.landing.land}
</button>

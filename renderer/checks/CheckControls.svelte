<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import CheckDialog from './CheckDialog.svelte';
  import CheckLabel from './CheckLabel.svelte';
  import { checkOf, stateOf } from './checks';

  const { folder, worktree, onCard = false }: WorktreeProps & { onCard?: boolean } = $props();
  const { backend, toasts } = useServices();
  const check = $derived(checkOf(backend, folder, worktree.name));
  const shown = $derived(stateOf(check));
  // A card keeps its button for when there is something to find out.
  const offersRun = $derived(
    backend.may('check/run') &&
      check?.state === 'idle' &&
      worktree.progress !== null &&
      (!onCard || (check.command !== null && shown !== 'passed')),
  );
  let open = $state(false);

  /** Runs the check even with no command known, since the settings may have one by now. */
  function run() {
    open ||= !check?.command;
    backend.call('check/run', { folder, name: worktree.name }).catch(toasts.report);
  }
</script>

{#if shown}
  <button class={{ pill: !onCard }} aria-haspopup="dialog" onclick={() => (open = true)}>
    <CheckLabel state={shown} />
  </button>
{/if}
{#if offersRun}
  <button
    class={[onCard ? 'pill' : 'button', { second: shown && !onCard }]}
    title={check?.command}
    onclick={run}
  >
    {t.checks.run}
  </button>
{/if}
{#if open && check}
  <CheckDialog {folder} {check} onrun={run} onclose={() => (open = false)} />
{/if}

<style>
  button {
    position: relative;
    min-width: 0;
  }
  .pill {
    min-width: 33px;
  }
  /* A narrow title bar has room for one. The result leads to the other. */
  @media (width < 800px) {
    .second {
      display: none;
    }
  }
</style>

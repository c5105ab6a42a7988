<!-- The dialogs that the actions on a worktree open. -->
<script lang="ts">
  import type { WorktreeView } from '../backend/contract';
  import { checkOf } from '../checks/checks';
  import CheckDialog from '../checks/CheckDialog.svelte';
  import CommitDialog from '../landing/CommitDialog.svelte';
  import LandDialog from '../landing/LandDialog.svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { useServices } from '../ui/services';
  import type { WorkDialog } from './actions';

  interface Props {
    dialog: WorkDialog;
    folder: string;
    worktree: WorktreeView;
    onclose: () => void;
  }

  const { dialog, folder, worktree, onclose }: Props = $props();
  const { backend, toasts } = useServices();
  const { name, base } = $derived(worktree);
  const check = $derived(checkOf(backend, folder, name));

  function revert() {
    backend.call('landing/revert', { folder, name }).catch(toasts.report);
    onclose();
  }
</script>

{#if dialog === 'commit'}
  <CommitDialog target={{ folder, name }} {onclose} />
{:else if dialog === 'revert'}
  <Dialog title={t.landing.revertTitle} {onclose}>
    <p>{t.landing.revertText(base)}</p>
    <button class="button primary confirm" onclick={revert}>
      {t.landing.revert}
    </button>
  </Dialog>
{:else if dialog !== 'check'}
  <LandDialog {folder} {worktree} action={dialog} {onclose} />
{:else if check}
  <CheckDialog
    {folder}
    {check}
    {onclose}
    onrun={() => backend.call('check/run', { folder, name }).catch(toasts.report)}
  />
{/if}

<style>
  .confirm {
    margin-top: 14px;
  }
</style>

<!-- Asks before a revert that would delete a file. -->
<script lang="ts">
  import type { ChangedFile } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { useServices } from '../ui/services';
  import type { Changes } from './changes.svelte';

  const { file, changes }: { file: ChangedFile; changes: Changes } = $props();
  const { toasts } = useServices();
  const words = t.changes.deleting;
  const close = () => (changes.aboutToDelete = undefined);

  function confirm() {
    changes.revert(file).catch(toasts.report);
    close();
  }
</script>

<Dialog title={words.title} onclose={close}>
  <p>{file.renamedFrom ? words.renamed(file.path, file.renamedFrom) : words.added(file.path)}</p>
  <p class="dim">{words.remedy}</p>
  <div class="row">
    <button class="button" onclick={close}>{t.common.cancel}</button>
    <button class="button problem" onclick={confirm}>{words.confirm}</button>
  </div>
</Dialog>

<style>
  p {
    margin-bottom: 8px;
    overflow-wrap: anywhere;
  }
  div {
    justify-content: end;
  }
</style>

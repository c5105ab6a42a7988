<!-- Asks before a tab with unsaved text is closed. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import type { Files } from './files.svelte';

  const props: { files: Files; path: string; onclose: () => void } = $props();
  const { files, path, onclose } = untrack(() => ({ ...props }));

  /** A file that cannot be saved comes to the front, and says why. */
  async function close({ saves }: { saves: boolean }) {
    onclose();
    if (saves && !(await files.at(path).save())) files.tabs.open({ path });
    else files.drop(path);
  }
</script>

<Dialog title={t.files.close(path)} {onclose}>
  <p>{t.files.closing}</p>
  <footer class="row">
    <button class="button problem" onclick={() => close({ saves: false })}>
      {t.files.discard}
    </button>
    <span class="grow"></span>
    <button class="button" onclick={onclose}>{t.common.cancel}</button>
    <!-- svelte-ignore a11y_autofocus -->
    <button class="button primary" autofocus onclick={() => close({ saves: true })}>
      {t.common.save}
    </button>
  </footer>
</Dialog>

<style>
  footer {
    margin-top: 14px;
  }
</style>

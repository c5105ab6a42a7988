<!-- Asks for the path of a new file or folder, or for another path. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import type { Files } from './files.svelte';
  import { folderOf } from './tabs.svelte';

  interface Props {
    files: Files;
    about: 'file' | 'folder' | 'rename';
    path: string;
    onclose: (isDone?: boolean) => void;
  }

  const props: Props = $props();
  const { files, about, path, onclose } = untrack(() => ({ ...props }));
  const words = t.files.naming;
  let typed = $state(path);
  let problem = $state('');
  let isBusy = $state(false);
  const wanted = $derived(typed.trim());

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    isBusy = true;
    try {
      if (about === 'rename') await files.rename(path, wanted);
      else await files.create(wanted, about);
      onclose(true);
    } catch (error) {
      [problem, isBusy] = [messageOf(error), false];
    }
  }

  /** The name, without its folder and its ending. */
  function selectName(input: HTMLInputElement) {
    const [start, dot] = [folderOf(path).length, path.lastIndexOf('.')];
    input.value = path;
    input.setSelectionRange(start, dot > start ? dot : path.length);
  }
</script>

<Dialog title={words[about]} onclose={() => onclose()}>
  <form onsubmit={submit}>
    <!-- svelte-ignore a11y_autofocus -->
    <input
      class="field mono"
      aria-label={words.path}
      spellcheck="false"
      autofocus
      bind:value={typed}
      {@attach selectName}
    />
    <p class={problem ? 'problem' : 'dim'} role="status">{problem || words.hint}</p>
    <div class="row">
      <button type="button" class="button" onclick={() => onclose()}>{t.common.cancel}</button>
      <button class="button primary" disabled={isBusy || !wanted || wanted.endsWith('/')}>
        {about === 'rename' ? words.rename : words.create}
      </button>
    </div>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    gap: 8px;
  }
  div {
    justify-content: end;
  }
</style>

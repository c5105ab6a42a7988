<script lang="ts">
  import { onMount } from 'svelte';
  import type { DeletedFile } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { ago, messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import type { Files } from './files.svelte';

  const { files, onclose }: { files: Files; onclose: () => void } = $props();
  const { backend } = useServices();
  const words = t.files.deleted;
  let all = $state.raw<DeletedFile[]>();
  let problem = $state('');

  async function list(restoring?: DeletedFile) {
    try {
      if (restoring) await files.restore(restoring);
      [all, problem] = [await backend.call('files/deleted', { sessionId: files.site.id }), ''];
    } catch (error) {
      problem = messageOf(error);
    }
  }

  onMount(() => list());
</script>

<Dialog title={words.title} {onclose}>
  <p class="dim">{all?.length === 0 ? words.none : words.kept}</p>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  {#each all ?? [] as deleted (deleted.id)}
    <div class="row">
      <span class="mono clip grow" title={deleted.path}>{deleted.path}</span>
      <span class="dim">{ago(deleted.at, Date.now())}</span>
      <button class="button" onclick={() => list(deleted)}>{words.restore}</button>
    </div>
  {/each}
</Dialog>

<style>
  div {
    margin-top: 8px;
  }
</style>

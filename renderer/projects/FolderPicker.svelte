<!-- A browser cannot name a folder on the engine's machine, so the engine lists them. -->
<script lang="ts">
  import CornerLeftUp from '@lucide/svelte/icons/corner-left-up';
  import Folder from '@lucide/svelte/icons/folder';
  import { onMount } from 'svelte';
  import type { FolderListing } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  interface Props {
    note?: string;
    add: (folder: string) => Promise<void>;
    onclose: () => void;
  }

  const { note, add, onclose }: Props = $props();
  const { backend } = useServices();
  let listing = $state.raw<FolderListing>();
  let typed = $state('');
  let problem = $state('');
  let field: HTMLInputElement;

  const fail = (error: unknown) => (problem = messageOf(error));

  function browse(path?: string) {
    const before = typed;
    backend.call('folder/list', { path }).then((found) => {
      [listing, problem] = [found, ''];
      if (typed === before) typed = found.path;
    }, fail);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    browse(typed.trim() || undefined);
  }

  onMount(() => {
    browse();
    field.focus();
  });
</script>

<Dialog title={t.folders.title} {onclose}>
  {#if note}<p class="dim">{note}</p>{/if}
  <form class="row" onsubmit={submit}>
    <button
      type="button"
      class="icon-button"
      aria-label={t.folders.up}
      title={t.folders.up}
      disabled={!listing?.parent}
      onclick={() => browse(listing?.parent ?? undefined)}
    >
      <CornerLeftUp size={15} />
    </button>
    <input
      bind:this={field}
      class="field mono grow"
      aria-label={t.folders.path}
      spellcheck="false"
      bind:value={typed}
    />
  </form>
  <div class="folders">
    {#each listing?.folders ?? [] as { name, path } (path)}
      <button class="row" onclick={() => browse(path)}>
        <Folder size={14} color="var(--dim)" /><span class="clip">{name}</span>
      </button>
    {:else}
      <p class="dim">{listing ? t.folders.empty : t.common.loading}</p>
    {/each}
  </div>
  <footer class="row">
    <p class="problem grow" role="alert">{problem}</p>
    <button class="button" onclick={onclose}>{t.common.cancel}</button>
    <button
      class="button primary"
      disabled={!typed.trim()}
      onclick={() => add(typed.trim()).then(onclose, fail)}
    >
      {t.folders.add}
    </button>
  </footer>
</Dialog>

<style>
  p + form {
    margin-top: 10px;
  }
  .folders {
    height: min(300px, 40vh);
    margin: 10px 0 14px;
    padding: 4px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .folders > * {
    width: 100%;
    padding: 4px 8px;
  }
  .folders button:hover {
    background: var(--hover);
  }
</style>

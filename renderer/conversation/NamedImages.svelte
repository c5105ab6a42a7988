<!-- The image files that a row names. In an `img`, an SVG runs no script and fetches nothing. -->
<script lang="ts">
  import type { NamedImage } from '../backend/contract';
  import Dialog from '../ui/Dialog.svelte';
  import { useServices } from '../ui/services';

  const props: { sessionId: string; source: string } = $props();
  const { backend } = useServices();
  // The row is a new object whenever the list changes.
  const sessionId = $derived(props.sessionId);
  const source = $derived(props.source);
  // Without them, the text still names the files.
  const loading = $derived(backend.call('images/named', { sessionId, source }).catch(() => []));
  let enlarged = $state.raw<NamedImage>();
</script>

{#snippet picture({ mediaType, data, path }: NamedImage)}
  <img src="data:{mediaType};base64,{data}" alt={path} />
{/snippet}

{#await loading then images}
  {#if images.length > 0}
    <div>
      {#each images as image (image.file)}
        <button title={image.path} aria-haspopup="dialog" onclick={() => (enlarged = image)}>
          {@render picture(image)}
        </button>
      {/each}
    </div>
  {/if}
{/await}
{#if enlarged}
  <Dialog title={enlarged.path} width={1100} onclose={() => (enlarged = undefined)}>
    {@render picture(enlarged)}
  </Dialog>
{/if}

<style>
  div {
    display: flex;
    align-items: start;
    gap: 6px;
    margin: 6px 0;
    overflow-x: auto;
  }
  button {
    flex: none;
    max-width: 100%;
    padding: 0;
    border: 1px solid var(--line);
    cursor: zoom-in;
  }
  img {
    display: block;
    max-width: 100%;
    margin: auto;
    border-radius: 5px;
    /* Most drawings are dark lines on nothing. */
    background: white;
    /* Dragged into a tab of its own, an SVG would be a document. */
    pointer-events: none;
  }
  button img {
    min-width: 24px;
    max-height: 180px;
    object-fit: scale-down;
  }
  /* An SVG may have no size of its own. */
  button img[src^='data:image/svg'] {
    height: 180px;
  }
</style>

<script lang="ts">
  import type { ImageReference } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  const { sessionId, images }: { sessionId: string; images: ImageReference[] } = $props();
  const { backend } = useServices();
</script>

{#if images.length > 0}
  <div>
    {#each images as image (image.index)}
      {#await backend.call('session/image', { sessionId, ...image }) then { mediaType, data }}
        <img src="data:{mediaType};base64,{data}" alt={t.conversation.image} />
      {:catch error}
        <p class="problem">{messageOf(error)}</p>
      {/await}
    {/each}
  </div>
{/if}

<style>
  /* The height is fixed, so that the list does not jump when an image arrives. */
  div {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 120px;
    margin-top: 6px;
    overflow-x: auto;
  }
  img {
    max-height: 100%;
    border-radius: 6px;
  }
</style>

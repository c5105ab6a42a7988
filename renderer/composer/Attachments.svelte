<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';
  import type { Draft } from './draft.svelte';

  const { draft }: { draft: Draft } = $props();
  const PREVIEW_CHARACTERS = 400;
</script>

{#if draft.images.length > 0 || draft.pastes.length > 0}
  <div class="row">
    {#each draft.images as { mediaType, data }, index (index)}
      <figure>
        <img src="data:{mediaType};base64,{data}" alt={t.conversation.image} />
        <button
          class="icon-button"
          aria-label={t.composer.removeImage}
          onclick={() => (draft.images = draft.images.toSpliced(index, 1))}
        >
          <X size={12} />
        </button>
      </figure>
    {/each}
    {#each draft.pastes as paste (paste.marker)}
      <button
        class="pill"
        title={paste.text.slice(0, PREVIEW_CHARACTERS)}
        onclick={() => draft.unfold(paste)}
      >
        {t.composer.unfold}
        {paste.marker}
      </button>
    {/each}
  </div>
{/if}

<style>
  .row {
    flex-wrap: wrap;
  }
  figure {
    position: relative;
    margin: 0;
  }
  img {
    display: block;
    width: 56px;
    height: 56px;
    border: 1px solid var(--line);
    border-radius: 6px;
    object-fit: cover;
  }
  .icon-button {
    position: absolute;
    top: -6px;
    right: -6px;
    width: 18px;
    height: 18px;
    border: 1px solid var(--strong-line);
    border-radius: 50%;
    background: var(--raised);
  }
</style>

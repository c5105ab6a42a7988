<!-- A changed image, before and after. -->
<script lang="ts">
  import type { ChangedFile, ImageSide } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import type { Changes } from './changes.svelte';

  const { file, changes }: { file: ChangedFile; changes: Changes } = $props();
  const words = t.changes.image;
  const [path, version] = $derived([file.path, file.version]);
  const asked = $derived((void version, changes.images(path)));
  const sizes = $state({ before: '', after: '' });
</script>

{#snippet side(name: 'before' | 'after', image: ImageSide)}
  {#if image}
    <figure class={name}>
      <figcaption class="dim">
        {words[name]}{typeof image === 'object' && sizes[name] ? ` · ${sizes[name]}` : ''}
      </figcaption>
      {#if typeof image === 'string'}
        <p class="dim">{words[image]}</p>
      {:else}
        <img
          src="data:{image.mediaType};base64,{image.data}"
          alt="{words[name]}: {path}"
          onload={({ currentTarget }) => {
            const { naturalWidth, naturalHeight } = currentTarget as HTMLImageElement;
            sizes[name] = `${naturalWidth} × ${naturalHeight}`;
          }}
        />
      {/if}
    </figure>
  {/if}
{/snippet}

<div>
  {#await asked then { before, after }}
    {@render side('before', before)}
    {@render side('after', after)}
  {:catch error}
    <p class="dim">{messageOf(error)}</p>
  {/await}
</div>

<style>
  /* The height is fixed, so that the list does not jump when the images arrive. */
  div {
    display: flex;
    height: 240px;
    font-size: 12px;
  }
  figure {
    display: grid;
    flex: 1;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    place-items: center;
    gap: 6px;
    margin: 0;
    padding: 6px 12px 12px;
  }
  .before {
    background: var(--removed);
  }
  .after {
    background: var(--added);
  }
  /* The checks show what is transparent, and both dark and light drawings stand out from them. */
  img {
    max-width: 100%;
    max-height: 100%;
    background: repeating-conic-gradient(#8c8c8c 0 25%, #a6a6a6 0 50%) 0 0 / 16px 16px;
  }
  p {
    margin: auto;
  }
</style>

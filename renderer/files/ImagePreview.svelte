<!-- As an image, an SVG runs no script and loads nothing. -->
<script lang="ts">
  import { t } from '../locale';
  import Placeholder from '../ui/Placeholder.svelte';

  const { name, source, size }: { name: string; source: string; size?: string } = $props();
  let width = $state(0);
  let height = $state(0);
  let isWhole = $state(false);
  let broken = $state('');
</script>

{#if broken === source}
  <Placeholder title={t.files.brokenImage} />
{:else}
  <figure>
    <button aria-pressed={isWhole} title={t.files.actualSize} onclick={() => (isWhole = !isWhole)}>
      <img
        src={source}
        alt={name}
        bind:naturalWidth={width}
        bind:naturalHeight={height}
        onerror={() => (broken = source)}
      />
    </button>
    <figcaption class="dim">
      {[width > 0 && `${width} × ${height}`, size].filter(Boolean).join(' · ')}
    </figcaption>
  </figure>
{/if}

<style>
  figure {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    margin: 0;
  }
  button {
    display: flex;
    flex: 1;
    min-height: 0;
    padding: 12px;
    overflow: auto;
    cursor: zoom-out;
  }
  img {
    margin: auto;
    background: repeating-conic-gradient(#8883 0 25%, #8881 0 50%) 0 0 / 16px 16px;
  }
  [aria-pressed='false'] {
    cursor: zoom-in;
  }
  [aria-pressed='false'] img {
    max-width: 100%;
    max-height: 100%;
  }
  figcaption {
    padding: 4px 12px 8px;
    font-size: 11px;
    text-align: center;
  }
</style>

<script lang="ts">
  import { t } from '../locale';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import type { Files } from './files.svelte';
  import { LONGEST_PREVIEWED, pageOf } from './markdown-page';
  import { folderOf } from './tabs.svelte';

  const { text, path, files }: { text: string; path: string; files: Files } = $props();
  const { backend } = useServices();

  /** A path that starts with a slash is one from the top, as on a forge. */
  const beside = (given: string) =>
    given.startsWith('/') ? given.slice(1) : folderOf(path) + given;
  const open = (given: string, line?: number) => files.tabs.open({ path: beside(given), line });

  async function imageAt(given: string) {
    const found = await backend.call('files/read', {
      sessionId: files.site.id,
      path: beside(given),
    });
    if (found.kind === 'image') return `data:${found.mediaType};base64,${found.data}`;
    const isSvg = found.kind === 'text' && /\.svg$/i.test(given);
    return isSvg ? `data:image/svg+xml,${encodeURIComponent(found.text)}` : undefined;
  }

  function draw(root: HTMLElement) {
    try {
      root.replaceChildren(pageOf(text, { imageAt, open }));
    } catch {
      // Nested too deeply for the parser.
      root.replaceChildren(t.files.noPreview);
    }
  }
</script>

{#if text.length > LONGEST_PREVIEWED}
  <Placeholder title={t.files.noPreview} />
{:else}
  <!-- Keys must be able to scroll it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <article tabindex="0" aria-label={path} {@attach draw}></article>
{/if}

<style>
  article {
    flex: 1;
    min-height: 0;
    padding: 4px max(20px, 50% - 380px) 24px;
    overflow: auto;
    outline-width: 1px;
    line-height: 1.65;
    overflow-wrap: break-word;
  }
  article :global {
    :is(p, ul, ol, dl, pre, table, blockquote, details) {
      margin: 0 0 12px;
    }
    :is(h1, h2, h3, h4, h5, h6) {
      margin: 18px 0 8px;
      line-height: 1.3;
    }
    h1 {
      font-size: 22px;
    }
    h2 {
      font-size: 17px;
    }
    h3 {
      font-size: 14px;
    }
    :is(h1, h2, hr) {
      padding-bottom: 5px;
      border: solid var(--line);
      border-width: 0 0 1px;
    }
    img {
      max-width: 100%;
    }
    pre,
    :not(pre) > code {
      padding: 1px 4px;
      border-radius: 5px;
      background: var(--hover);
    }
    pre {
      padding: 8px 12px;
      background: var(--sidebar);
    }
    blockquote {
      padding-inline-start: 14px;
      border-inline-start: 3px solid var(--strong-line);
      color: var(--dim);
    }
    table {
      display: block;
      overflow: auto;
      border-collapse: collapse;
    }
    :is(td, th) {
      padding: 4px 12px;
      border: 1px solid var(--line);
    }
  }
</style>

<script lang="ts">
  import { t } from '../locale';
  import { useFileLinks } from '../ui/file-links';
  import { useServices } from '../ui/services';
  import { MarkdownView } from './markdown-view';
  import { PathLinker } from './path-linker';

  const { text }: { text: string } = $props();
  const { shell, toasts } = useServices();
  const links = useFileLinks();
  const COPIED_MS = 1500;
  // The text's item is a new object whenever the list changes.
  const shown = $derived(text);

  function draw(root: HTMLElement) {
    const view = new MarkdownView(root);
    const linker = links && new PathLinker(root, links);
    $effect(() => {
      const changed = view.show(shown);
      linker?.update(changed);
    });
    return () => linker?.stop();
  }

  async function copyCode({ target }: MouseEvent) {
    const button = (target as Element).closest('button');
    const code = button?.closest('figure')?.querySelector('code');
    if (!button || !code) return;
    await shell.copy(code.textContent);
    button.textContent = t.common.copied;
    setTimeout(() => (button.textContent = t.common.copy), COPIED_MS);
  }
</script>

<!-- The clicks are those of real buttons, inside the rendered text. -->
<div
  class="markdown"
  role="presentation"
  onclick={(event) => copyCode(event).catch(toasts.report)}
  {@attach draw}
></div>

<style>
  .markdown {
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
  .markdown :global {
    :is(p, ul, ol, blockquote, figure, table, hr) {
      margin: 0 0 8px;
    }
    > :last-child {
      margin-bottom: 0;
    }
    :is(h1, h2, h3, h4, h5, h6) {
      margin: 14px 0 6px;
      font-size: 13px;
    }
    :is(h1, h2) {
      font-size: 15px;
    }
    > :first-child {
      margin-top: 0;
    }
    :is(ul, ol) {
      padding-left: 22px;
    }
    blockquote {
      padding-left: 12px;
      border-left: 2px solid var(--strong-line);
      color: var(--dim);
    }
    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
    :not(pre) > code {
      color: var(--working);
    }
    .plain {
      white-space: pre-wrap;
    }
    figure {
      border: 1px solid var(--line);
      border-radius: 8px;
      background: var(--sidebar);
    }
    header {
      display: flex;
      padding: 4px 10px 0;
      color: var(--dim);
      font-size: 11px;
      user-select: none;
    }
    button {
      margin-left: auto;
    }
    button:hover {
      color: var(--text);
    }
    pre {
      padding: 2px 10px 8px;
      overflow-x: auto;
      white-space: pre;
    }
    .lines {
      display: block;
    }
    /* The browser keeps the picture of each layer that has not changed. */
    .lines,
    > * {
      isolation: isolate;
    }
    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
      overflow-wrap: normal;
    }
    :is(th, td) {
      padding: 3px 10px;
      border: 1px solid var(--line);
    }
    th:not([align]) {
      text-align: start;
    }
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Row } from '../backend/contract';
  import { t } from '../locale';
  import { isGuest, nameOf } from '../sharing/people';
  import { countLines } from '../ui/format';
  import { useServices } from '../ui/services';
  import Images from './Images.svelte';

  interface Props {
    row: Extract<Row, { kind: 'user' }>;
    sessionId: string;
    /** What can be done with the message. */
    children: Snippet;
  }

  const { row, sessionId, children }: Props = $props();
  const { backend } = useServices();
  const author = $derived(row.author ?? 'owner');
  const isSigned = $derived(
    isGuest(author) || author === 'coppice' || (author === 'owner' && backend.guest !== undefined),
  );
  const SHOWN = { lines: 12, characters: 1500 };
  let whole = $state(false);
  const start = $derived(row.text.slice(0, SHOWN.characters).split('\n', SHOWN.lines).join('\n'));
  const long = $derived(start.length < row.text.trimEnd().length);
</script>

<article>
  {#if isSigned}<h3 class="dim clip">
      {author === 'coppice' ? t.name : nameOf(author, backend)}
    </h3>{/if}
  <p>{whole || !long ? row.text.trim() : `${start}…`}</p>
  {#if long}
    <button class="dim" aria-expanded={whole} onclick={() => (whole = !whole)}>
      {whole ? t.conversation.showLess : t.conversation.showAll(countLines(row.text))}
    </button>
  {/if}
  <Images {sessionId} images={row.images} />
  <footer>{@render children()}</footer>
</article>

<style>
  article {
    padding: 9px 13px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  p {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  footer:has(:global(button)) {
    margin: 0 -9px -6px;
  }
  h3,
  button {
    font-size: 12px;
  }
</style>

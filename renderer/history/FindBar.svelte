<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { on } from 'svelte/events';
  import type { Finding } from '../conversation/session.svelte';
  import { t } from '../locale';
  import FindRow from '../ui/FindRow.svelte';
  import { isComposing } from '../ui/keyboard';
  import type { Finder } from './finder.svelte';

  interface Props {
    finder: Finder;
    request: Finding;
    onclose: () => void;
  }

  const { finder, request, onclose }: Props = $props();
  const words = t.history.find;
  let field = $state<HTMLInputElement>();
  const status = $derived.by(() => {
    const { result, position, total } = finder;
    if (!result) return '';
    return (
      result.problem ?? (total > 0 ? words.place(position, total, result.hasMore) : words.none)
    );
  });

  $effect(() => {
    const asked = request;
    untrack(() => finder.begin(asked));
    // Later than the composer, which takes the focus when a session opens.
    void tick().then(() => field?.select());
  });
  $effect(() =>
    finder.follow(
      finder.text,
      untrack(() => request),
    ),
  );
  $effect(() => finder.highlight());
  $effect(() => () => finder.end());

  /** Takes the bar's keys from anywhere in the window, ahead of the Esc that would stop the agent. */
  function onkeydown(event: KeyboardEvent) {
    if (event.defaultPrevented || isComposing(event)) return;
    const isAgain =
      event.key === 'F3' || (event.code === 'KeyG' && (event.ctrlKey || event.metaKey));
    if (isAgain || (event.key === 'Enter' && event.target === field))
      finder.step(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape' && !document.querySelector('dialog[open]')) onclose();
    else return;
    event.preventDefault();
  }

  $effect(() => on(document, 'keydown', onkeydown));
</script>

<FindRow
  label={t.history.keys.find}
  bind:text={finder.text}
  bind:field
  {status}
  hasMatches={finder.total > 0}
  onstep={(step) => finder.step(step)}
  {onclose}
/>

<style>
  :global(::highlight(found)) {
    background: #e5b45b55;
  }
  :global(::highlight(found-here)) {
    background: #f0b840;
    color: #141614;
  }
</style>

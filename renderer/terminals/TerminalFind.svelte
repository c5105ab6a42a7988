<script lang="ts">
  import { SearchAddon, type ISearchResultChangeEvent } from '@xterm/addon-search';
  import { untrack } from 'svelte';
  import { t } from '../locale';
  import { theme } from '../settings/theme.svelte';
  import FindRow from '../ui/FindRow.svelte';
  import { isComposing } from '../ui/keyboard';
  import type { Screen } from './screen';

  interface Props {
    screen: Screen;
    /** Each new one brings the keyboard back to the field. */
    request: { text: string };
    onclose: () => void;
  }

  const { screen, request, onclose }: Props = $props();
  const MOST_MATCHES = 1000;
  const words = t.history.find;
  const search = new SearchAddon({ highlightLimit: MOST_MATCHES });
  let text = $state('');
  let field = $state<HTMLInputElement>();
  let result = $state.raw<ISearchResultChangeEvent>({ resultIndex: -1, resultCount: 0 });
  const status = $derived.by(() => {
    const { resultIndex, resultCount } = result;
    if (!text) return '';
    if (resultCount === 0) return words.none;
    // The addon does not place a match that is beyond those that it counts.
    const place = resultIndex < 0 ? resultCount : resultIndex + 1;
    return words.place(place, resultCount, resultCount >= MOST_MATCHES);
  });
  const options = $derived({
    decorations: {
      matchBackground: theme.shown === 'light' ? '#f3dfb4' : '#55472a',
      activeMatchBorder: '#f0b840',
      matchOverviewRuler: '#f0b840',
      activeMatchColorOverviewRuler: '#f0b840',
    },
  });

  $effect(() => {
    screen.load(search);
    search.onDidChangeResults((found) => (result = found));
    return () => search.dispose();
  });
  $effect(() => {
    text = request.text || untrack(() => text);
    field?.select();
  });
  // From the end, where the latest output is.
  $effect(() => void search.findPrevious(text, { ...options, incremental: true }));

  function step(by: 1 | -1) {
    if (by > 0) search.findNext(text, options);
    else search.findPrevious(text, options);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Escape') onclose();
    else if (event.key === 'Enter' && event.target === field) step(event.shiftKey ? 1 : -1);
    else return;
    event.preventDefault();
  }
</script>

<FindRow
  label={t.terminal.find}
  bind:text
  bind:field
  {status}
  hasMatches={text !== '' && result.resultCount > 0}
  onstep={step}
  {onclose}
  {onkeydown}
/>

<script lang="ts">
  import CaseSensitive from '@lucide/svelte/icons/case-sensitive';
  import Regex from '@lucide/svelte/icons/regex';
  import WholeWord from '@lucide/svelte/icons/whole-word';
  import { untrack } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import type { FileMatch, TopicEvent } from '../backend/contract';
  import { t } from '../locale';
  import type { Place } from '../ui/file-links';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';
  import type { Files } from './files.svelte';
  import { ROW_HEIGHT, steppedIndex } from './list-keys';
  import { folderOf, nameOf } from './tabs.svelte';

  interface Row {
    path: string;
    match: FileMatch;
    /** Only a file's heading has it. */
    count?: number;
  }

  const props: { files: Files; onopen: (place: Place) => void } = $props();
  const { site, tabs } = untrack(() => props.files);
  const { backend } = useServices();
  const id = $props.id();
  const words = t.files.search;
  const AFTER_TYPING_MS = 200;
  /** Of a line's start, as much as leaves the match in view. */
  const LEAD = 12;
  const SWITCHES = [
    ['matchesCase', CaseSensitive],
    ['wholeWords', WholeWord],
    ['isPattern', Regex],
  ] as const;
  const blank = { words: '', within: '', matchesCase: false, wholeWords: false, isPattern: false };
  const query = new Typed(`files.search:${tabs.key}`, blank);
  const change = (part: Partial<typeof blank>) => (query.value = { ...query.value, ...part });
  let found = $state.raw<Omit<TopicEvent<'files/search'>, 'type'>>();
  let isBusy = $state(false);
  let again = $state(0);
  let index = $state(-1);
  let list = $state<VirtualizerHandle>();
  let results = $state<HTMLElement>();
  let field: HTMLInputElement;
  const rows = $derived(
    (found?.files ?? []).flatMap(({ path, matches }): Row[] => [
      ...matches.slice(0, 1).map((match) => ({ path, match, count: matches.length })),
      ...matches.map((match) => ({ path, match })),
    ]),
  );

  export function focus(selected?: string) {
    if (selected) change({ words: selected });
    field.focus();
    requestAnimationFrame(() => field.select());
  }

  function open(at: number) {
    const row = rows[(index = at)];
    if (row) props.onopen({ path: row.path, line: row.match.line, column: row.match.column });
  }

  function onkeydown(event: KeyboardEvent) {
    const isInList = event.target === results;
    if (isComposing(event) || (!isInList && !/^(Enter|ArrowDown)$/.test(event.key))) return;
    const stepped = steppedIndex(event, index, rows.length, list);
    if (stepped !== undefined) {
      list?.scrollToIndex((index = stepped), { align: 'nearest' });
      results?.focus();
    } else if (event.key !== 'Enter') return;
    else if (isInList) open(index);
    else again++;
    event.preventDefault();
  }

  function leadOf({ text, start }: FileMatch): string {
    const lead = text.slice(0, start).trimStart();
    return lead.length > LEAD ? `…${lead.slice(-LEAD)}` : lead;
  }

  $effect(() => {
    const params = { ...query.value, sessionId: site.id };
    void again;
    isBusy = params.words !== '';
    if (!params.words) return void (found = undefined);
    const show = (result: typeof found) => ([found, isBusy, index] = [result, false, -1]);
    const fail = (problem: string) => show({ files: [], isPartial: false, problem });
    let stop: (() => void) | undefined;
    const timer = setTimeout(
      () => (stop = backend.subscribe('files/search', params, show, fail)),
      AFTER_TYPING_MS,
    );
    return () => (clearTimeout(timer), stop?.());
  });
</script>

<div class="query" role="search">
  <input
    bind:this={field}
    class="field"
    aria-label={words.title}
    placeholder={words.title}
    spellcheck="false"
    maxlength="1000"
    bind:value={() => query.value.words, (words) => change({ words })}
    {onkeydown}
  />
  <div class="row">
    <input
      class="field grow"
      aria-label={words.within}
      title={words.withinHint}
      placeholder={words.within}
      spellcheck="false"
      maxlength="1000"
      bind:value={() => query.value.within, (within) => change({ within })}
      {onkeydown}
    />
    {#each SWITCHES as [name, Icon] (name)}
      <button
        class="icon-button"
        aria-label={words[name]}
        title={words[name]}
        aria-pressed={query.value[name]}
        onclick={() => change({ [name]: !query.value[name] })}
      >
        <Icon size={15} />
      </button>
    {/each}
  </div>
  <p class={found?.problem && !isBusy ? 'problem' : 'dim'} role="status">
    {#if isBusy}{words.busy}
    {:else if found?.problem}{found.problem}
    {:else if found}
      {words.count(rows.length - found.files.length, found.files.length)}
      {found.isPartial ? words.partial : ''}
    {/if}
  </p>
</div>
{#if rows.length > 0}
  <div
    bind:this={results}
    class="file-list"
    role="tree"
    tabindex="0"
    aria-label={words.results}
    aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
    {onkeydown}
  >
    <Virtualizer bind:this={list} data={rows} itemSize={ROW_HEIGHT}>
      {#snippet children({ path, match, count }, at)}
        <!-- The keys are the list's. -->
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          id="{id}-{at}"
          class="entry row"
          role="treeitem"
          aria-level={count ? 1 : 2}
          aria-selected={at === index}
          title={count ? path : `${path}:${match.line}`}
          onclick={() => open(at)}
        >
          {#if count}
            <strong class="clip">{nameOf(path)}</strong>
            <span class="dim clip grow">{folderOf(path)}</span>
            <span class="dim">{count}</span>
          {:else}
            <code class="clip">
              {leadOf(match)}<mark>
                {match.text.slice(match.start, match.end)}
              </mark>{match.text.slice(match.end)}
            </code>
          {/if}
        </div>
      {/snippet}
    </Virtualizer>
  </div>
{/if}

<style>
  .query {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 8px 8px 4px;
    font-size: 12px;
  }
  .query .row {
    gap: 1px;
  }
  .grow.field {
    margin-right: 3px;
  }
  [aria-pressed='true'] {
    background: var(--hover);
  }
  p {
    white-space: pre-line;
  }
  strong {
    font-weight: 600;
  }
  code {
    padding-left: 10px;
    font-size: 11px;
  }
  mark {
    background: color-mix(in srgb, var(--needs-you) 30%, transparent);
    color: inherit;
  }
</style>

<script lang="ts">
  import { tick } from 'svelte';
  import type { Focus, FoundSession, SearchHit, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { ago } from '../ui/format';
  import { isComposing, movedIndex } from '../ui/keyboard';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import { useHistory } from './history.svelte';
  import Marked from './Marked.svelte';
  import { Search } from './search.svelte';

  type Choice = { found: FoundSession; hit?: SearchHit };

  interface Props {
    session?: SessionState;
    /** Makes this the picker of `coppice -r`, which offers one project's sessions. */
    resuming?: Focus['resuming'];
    onclose: () => void;
  }

  const { session, resuming, onclose }: Props = $props();
  const { backend, toasts } = useServices();
  const history = useHistory();
  const words = t.history.search;
  const id = $props.id();
  const PAGE = 50;
  const search = new Search(backend);
  const now = Date.now();
  let scope = $state<keyof typeof words.scopes>('all');
  let limit = $state(PAGE);
  let index = $state(0);
  /** Enter was pressed before there was anything to open. */
  let opensFirst = $state(false);
  let field: HTMLInputElement;
  const project = $derived(history.overview.project(session?.projectId));
  const { all, archived } = words.scopes;
  const scopes = $derived(project ? words.scopes : ({ all, archived } as typeof words.scopes));
  const folder = $derived(resuming?.folder ?? (scope === 'project' ? project?.folder : undefined));
  const choices = $derived(
    search.sessions.flatMap((found): Choice[] =>
      found.hits.length > 0 ? found.hits.map((hit) => ({ found, hit })) : [{ found }],
    ),
  );
  const status = $derived.by(() => {
    if (search.isRunning) return words.searching;
    if (choices.length > 0) return words.found(search.sessions.length);
    return history.words.trim() ? words.nothing : words.none;
  });

  $effect(() => {
    const onlyArchived = scope === 'archived';
    return search.run({ words: history.words, folder, onlyArchived, limit });
  });
  $effect(() => void tick().then(() => field.select()));
  $effect(() => document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' }));
  $effect(() => {
    if (opensFirst && !search.isStale && choices[0]) open(choices[0]);
  });

  function open({ found, hit }: Choice) {
    const opening = resuming
      ? history.resume(found.id, resuming)
      : history.open(found.id, hit && { text: hit.found, rowId: hit.rowId });
    onclose();
    opening.catch(toasts.report);
  }

  function startOver() {
    [index, limit, opensFirst] = [0, PAGE, false];
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const moved = movedIndex(event, index, choices.length);
    const chosen = search.isStale ? undefined : choices[index];
    if (moved !== undefined) index = moved;
    else if (event.key !== 'Enter') return;
    else if (chosen) open(chosen);
    else opensFirst = search.isRunning;
    event.preventDefault();
  }
</script>

<Dialog title={resuming ? t.history.resume : t.history.keys.search} {onclose}>
  <input
    class="field"
    role="combobox"
    aria-label={words.field}
    aria-controls={id}
    aria-expanded="true"
    aria-activedescendant={choices[index] && `${id}-${index}`}
    placeholder={words.field}
    maxlength="500"
    bind:this={field}
    bind:value={history.words}
    oninput={startOver}
    {onkeydown}
  />
  <div class="scopes row">
    {#if !resuming}
      <Segments
        label={words.scope}
        options={scopes}
        bind:value={() => scope, (chosen) => ((scope = chosen), startOver(), field.focus())}
      />
    {/if}
    <span class="dim clip" role="status">{status}</span>
  </div>
  <div class="results">
    <div {id} role="listbox" aria-label={words.results} aria-busy={search.isRunning}>
      {#each choices as choice, position (position)}
        {const { found, hit } = $derived(choice)}
        {const isFirst = $derived(!hit || hit === found.hits[0])}
        <button
          id="{id}-{position}"
          class={{ first: isFirst }}
          role="option"
          tabindex="-1"
          aria-selected={position === index}
          onpointermove={() => (index = position)}
          onclick={() => open(choice)}
        >
          {#if isFirst}
            <span class="row">
              <strong class="clip grow"><Marked snippet={found.title} /></strong>
              {#if found.archived}<span class="pill">{t.history.archived}</span>{/if}
              <span class="facts dim clip">
                {resuming ? found.id.slice(0, 8) : found.projectName} · {ago(found.updatedAt, now)}
                {#if found.matchingRows > found.hits.length}· {words.rows(found.matchingRows)}{/if}
              </span>
            </span>
          {/if}
          {#if hit}
            <span class="hit dim">
              <b>{words.sources[hit.source]}</b>
              <Marked snippet={hit.snippet} />
            </span>
          {/if}
        </button>
      {/each}
    </div>
    {#each search.problems.slice(0, 3) as problem (problem)}<p class="problem">{problem}</p>{/each}
    {#if search.hasMore && !search.isRunning}
      <button class="button" onclick={() => (limit = Math.min(limit * 2, 10_000))}>
        {words.more}
      </button>
    {/if}
  </div>
</Dialog>

<style>
  input {
    width: 100%;
  }
  .scopes {
    justify-content: space-between;
    margin: 8px 0;
  }
  .results {
    height: min(460px, 52vh);
    margin: 0 -8px;
    overflow-y: auto;
  }
  [role='option'] {
    display: block;
    width: 100%;
    padding: 3px 8px;
  }
  .first:not(:first-child) {
    margin-top: 8px;
  }
  [aria-selected='true'] {
    background: var(--hover);
  }
  strong,
  b {
    font-weight: 600;
  }
  .pill {
    flex: none;
  }
  .facts {
    max-width: 50%;
    font-size: 12px;
  }
  .hit {
    display: block;
    max-height: 2lh;
    overflow: hidden;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .button,
  p {
    margin: 8px;
  }
</style>

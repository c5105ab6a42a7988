<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { untrack } from 'svelte';
  import type { Note, SessionState } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import Placeholder from '../ui/Placeholder.svelte';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';
  import NoteEditor from './NoteEditor.svelte';
  import { Notes } from './notes.svelte';
  import NoteView from './NoteView.svelte';

  const { session, onclose }: { session: SessionState | undefined; onclose: () => void } = $props();

  const PAGE = 100;
  const sessionId = untrack(() => session?.id);
  const { backend, machine } = useServices();
  const notes = new Notes(backend, sessionId);
  /** The draft outlives its note, so that nothing typed is lost if the file changes or goes. */
  const typed = new Typed<{
    scope: Note['scope'];
    name?: string;
    version?: string;
    text: string;
  } | null>(`note:${machine?.id ?? ''}:${untrack(() => session?.projectId) ?? ''}`, null);
  const draft = $derived(typed.value);
  let scope = $state<Note['scope']>(typed.value?.scope ?? (sessionId ? 'project' : 'user'));
  let filter = $state('');
  let most = $state(PAGE);
  let failure = $state('');

  const { listing } = $derived(notes);
  const inScope = (wanted: Note['scope']) =>
    listing?.notes.filter((note) => note.scope === wanted) ?? [];
  const matching = $derived(
    inScope(scope).filter(({ title = '', text }) =>
      `${title} ${text}`.toLowerCase().includes(filter.trim().toLowerCase()),
    ),
  );
  const shown = $derived(matching.slice(0, most));
  const isDrafted = (note: Note) => note.scope === draft?.scope && note.name === draft.name;

  void notes.load();

  async function save(text: string) {
    const was = draft;
    if (!was) return;
    const current = listing?.notes.find(isDrafted);
    try {
      await notes.save(was.scope, text, current && { ...current, version: was.version ?? '' });
      typed.clear();
    } finally {
      // Once warned of a change, the user may save over it.
      const version = notes.listing?.notes.find(
        (note) => note.scope === was.scope && note.name === was.name,
      )?.version;
      if (typed.value) typed.value = { ...typed.value, version };
    }
  }

  function attempt(change: Promise<void>) {
    failure = '';
    change.catch((error: unknown) => (failure = messageOf(error)));
  }
</script>

<svelte:window onfocus={() => notes.load()} />

{#snippet editor()}
  {#if draft}
    <NoteEditor
      bind:text={() => draft.text, (text) => (typed.value = { ...draft, text })}
      isChanged={draft.text !== (listing?.notes.find(isDrafted)?.text ?? '')}
      onsave={save}
      oncancel={() => typed.clear()}
    />
  {/if}
{/snippet}

<Dialog title={t.memory.title} {onclose}>
  {#if listing}
    <div class="memory">
      <div class="row bar">
        {#if sessionId}
          <Segments
            label={t.memory.scope}
            options={{
              project: t.memory.scopes.project(inScope('project').length),
              user: t.memory.scopes.user(inScope('user').length),
            }}
            bind:value={scope}
          />
        {/if}
        <input
          class="field grow"
          aria-label={t.common.filter}
          placeholder={t.common.filter}
          bind:value={filter}
        />
        <button
          class="button"
          disabled={draft !== null}
          onclick={() => (typed.value = { scope, text: '' })}
        >
          <Plus size={14} />{t.memory.add}
        </button>
      </div>
      {#each listing.problems.slice(0, 3) as text (text)}<Notice level="warning" {text} />{/each}
      {#if failure || notes.problem}<p class="problem" role="alert">
          {failure || notes.problem}
        </p>{/if}
      {#if notes.deleted}
        <p class="row dim" role="status">
          <span class="clip grow">{t.memory.deleted} {notes.deleted.text}</span>
          <button class="button" onclick={() => attempt(notes.undelete())}>{t.memory.undo}</button>
        </p>
      {/if}
      {#if !shown.some(isDrafted)}{@render editor()}{/if}

      {#if shown.length > 0}
        <ul>
          {#each shown as note (`${note.scope}/${note.name}`)}
            <li>
              {#if isDrafted(note)}
                {@render editor()}
              {:else}
                <NoteView
                  {note}
                  onedit={draft ? undefined : () => (typed.value = note)}
                  ondelete={() => attempt(notes.delete(note))}
                />
              {/if}
            </li>
          {/each}
          {#if matching.length > most}
            <li>
              <button class="button" onclick={() => (most += PAGE)}>
                {t.memory.more(Math.min(PAGE, matching.length - most))}
              </button>
            </li>
          {/if}
        </ul>
      {:else if filter}
        <Placeholder title={t.common.noMatch} />
      {:else if !draft}
        <Placeholder title={t.memory.empty} text={t.memory.emptyHint} />
      {/if}

      <footer>
        {#each ['enabled', 'tidy'] as const as setting (setting)}
          <label class="row">
            <input
              type="checkbox"
              checked={listing.settings[setting]}
              disabled={setting === 'tidy' && !listing.settings.enabled}
              onchange={({ currentTarget }) =>
                attempt(notes.configure(setting, currentTarget.checked))}
            />
            {t.memory.settings[setting]}
          </label>
        {/each}
        <p class="dim">{t.memory.folder} <code>{listing.folders[scope]}</code></p>
      </footer>
    </div>
  {:else if notes.problem}
    <Placeholder kind="error" title={t.memory.failed} text={notes.problem}>
      <button class="button" onclick={() => notes.load()}>{t.common.tryAgain}</button>
    </Placeholder>
  {:else}
    <Placeholder kind="loading" title={t.common.loading} />
  {/if}
</Dialog>

<style>
  .memory {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  .bar {
    flex-wrap: wrap;
  }
  .bar input {
    min-width: 120px;
  }
  ul {
    max-height: 48vh;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }
  li {
    padding: 8px 0;
  }
  li + li,
  footer {
    border-top: 1px solid var(--line);
  }
  footer {
    display: grid;
    gap: 4px;
    padding-top: 12px;
    overflow-wrap: anywhere;
  }
  footer p {
    margin-top: 4px;
    font-size: 12px;
  }
</style>

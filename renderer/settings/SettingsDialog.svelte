<script lang="ts">
  import { untrack } from 'svelte';
  import type { Project, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { isComposing } from '../ui/keyboard';
  import { narrow } from '../ui/media.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import { Layer } from './layer.svelte';
  import { pageNames, type Page } from './pages';
  import SettingsPage from './SettingsPage.svelte';

  interface Props {
    session: SessionState | undefined;
    project: Project | undefined;
    first?: Page;
    ontrust: () => void;
    onclose: () => void;
  }

  const { session, project, first = 'providers', ontrust, onclose }: Props = $props();
  const { backend } = useServices();
  const folder = $derived(project?.folder);
  const all = new Layer(backend, undefined);
  const layers = $derived({ all, project: folder ? new Layer(backend, folder) : all });
  let page = $state(untrack(() => first));
  let query = $state('');
  const typed = $derived(query.trim());
  const problem = $derived(all.problem || layers.project.problem);
  let content = $state<HTMLElement>();

  function open(name: Page) {
    [page, query] = [name, ''];
  }

  /** Esc ends the search before it closes the dialog. */
  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Escape' || !query || isComposing(event)) return;
    event.preventDefault();
    query = '';
  }

  $effect(() => {
    void [page, typed];
    content?.scrollTo(0, 0);
  });
</script>

<!-- The user may come back from editing the file. -->
<svelte:window onfocus={() => Object.values(layers).forEach((layer) => void layer.read())} />

<Dialog title={t.settings.title} width={840} {onclose}>
  <div class="settings">
    <div class="side">
      <!-- svelte-ignore a11y_autofocus (on a phone, the keyboard would cover the page) -->
      <input
        class="field"
        type="search"
        aria-label={t.settings.search}
        placeholder={t.settings.search}
        spellcheck="false"
        autofocus={!narrow.matches}
        bind:value={query}
        {onkeydown}
      />
      <div class="pages" role="group" aria-label={t.settings.title}>
        {#each pageNames() as name (name)}
          <button aria-current={!typed && name === page && 'page'} onclick={() => open(name)}>
            {t.settings.pages[name]}
          </button>
        {/each}
      </div>
    </div>
    <div class="content" bind:this={content}>
      {#each typed ? pageNames() : [page] as name (name)}
        <SettingsPage
          page={name}
          {typed}
          {layers}
          {session}
          {project}
          onopen={() => open(name)}
          {ontrust}
          {onclose}
        />
      {/each}
      {#if typed && problem}
        <Placeholder kind="error" title={t.settings.unreadable} text={problem} />
      {:else if typed && all.view}
        <div class="nothing">
          <Placeholder title={t.settings.nothingFound(typed)} text={t.settings.moreInFile} />
        </div>
      {/if}
    </div>
  </div>
</Dialog>

<style>
  .settings {
    display: grid;
    grid-template-columns: 150px minmax(0, 1fr);
    gap: 18px;
    height: min(620px, 86vh - 82px);
  }
  .pages {
    display: flex;
    flex-direction: column;
    gap: 2px;
  }
  .pages button {
    padding: 5px 10px;
    color: var(--dim);
  }
  .pages button:hover,
  .pages [aria-current='page'] {
    background: var(--hover);
    color: var(--text);
  }
  .side {
    display: grid;
    align-content: start;
    gap: 10px;
  }
  .side input::-webkit-search-cancel-button {
    filter: grayscale(1);
  }
  .side input {
    width: 100%;
  }
  .content {
    margin: -2px -10px;
    padding: 2px 10px;
    overflow-y: auto;
  }
  .content:has(:global(.setting:not([hidden]))) .nothing {
    display: none;
  }
  @media (width < 640px) {
    .settings {
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
      gap: 12px;
    }
    .pages {
      flex-flow: row wrap;
    }
  }
</style>

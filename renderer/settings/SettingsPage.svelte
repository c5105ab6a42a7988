<!-- One page of Settings. During a search it has a title, and shows only the rows that are found. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Project, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import ModelSetup from '../models/ModelSetup.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import About from './About.svelte';
  import Appearance from './Appearance.svelte';
  import Extensions from './Extensions.svelte';
  import type { Layer } from './layer.svelte';
  import Notifications from './Notifications.svelte';
  import { FIELDS, type Page } from './pages';
  import Row from './Row.svelte';
  import { provideSearch, Search } from './search';
  import SettingRow from './SettingRow.svelte';

  interface Props {
    page: Page;
    typed: string;
    layers: Record<'all' | 'project', Layer>;
    session: SessionState | undefined;
    project: Project | undefined;
    onopen: () => void;
    ontrust: () => void;
    onclose: () => void;
  }

  const { page, typed, layers, session, project, onopen, ontrust, onclose }: Props = $props();
  const { backend, toasts } = useServices();
  const title = untrack(() => t.settings.pages[page]);
  provideSearch(new Search(() => typed, title));
  // Commands such as `npm test` seldom suit every project.
  let scope = $state<'all' | 'project'>(
    untrack(() => (page === 'worktrees' && project ? 'project' : 'all')),
  );
  const layer = $derived(layers[scope]);
  const hasScope = $derived(FIELDS[page].some(({ isGeneral }) => !isGeneral));
  // A search keeps what holds for all projects, or its section could vanish with the way back.
  const showsGeneral = $derived(!layer.folder || typed !== '');
  const fields = $derived(FIELDS[page].filter(({ isGeneral }) => !isGeneral || showsGeneral));
  let models = $state.raw<string[]>([]);

  $effect(() => void (FIELDS[page].length > 0 && layer.read()));
  $effect(() => {
    if (page !== 'models') return;
    backend
      .call('model/list', { folder: layer.folder })
      .then((listing) => (models = listing.models.map(({ name }) => name)), toasts.report);
  });
</script>

<section class={{ searched: typed }} aria-label={title}>
  {#if typed || hasScope}
    <header class="row">
      {#if typed}<h3 class="grow">{title}</h3>{/if}
      {#if project && hasScope}
        <Segments
          label={t.settings.scope}
          options={{ all: t.settings.allProjects, project: t.settings.only(project.name) }}
          bind:value={scope}
        />
      {/if}
      {#if !typed}
        <span class="grow"></span>
        {#if backend.may('settings/edit')}
          <button
            class="dim"
            title={layer.view?.file}
            onclick={() => layer.edit().catch(toasts.report)}
          >
            {t.settings.editFile}
          </button>
        {:else}<span class="dim mono clip" title={layer.view?.file}>{layer.view?.file}</span>{/if}
      {/if}
    </header>
  {/if}
  {#if page === 'providers' && typed}
    <Row
      label={t.settings.providers.title}
      hint={t.settings.providers.hint}
      keywords={['providers', 'Ollama', ...Object.values(t.setup.providers)]}
    >
      <button class="button" onclick={onopen}>{t.settings.providers.open}</button>
    </Row>
  {:else if page === 'providers'}
    <ModelSetup {session} />
  {:else}
    {#if page === 'appearance'}<Appearance />{/if}
    {#if layer.problem}
      {#if !typed}<Placeholder
          kind="error"
          title={t.settings.unreadable}
          text={layer.problem}
        />{/if}
    {:else if layer.view}
      {#if hasScope && !typed}
        {#each layer.view.warnings as warning (warning)}<p class="warning">{warning}</p>{/each}
      {/if}
      {#if page === 'extensions'}
        <Extensions {layer} sessionId={session?.id} folder={project?.folder} {ontrust} {onclose} />
      {:else if page === 'general' && showsGeneral}<Notifications />{/if}
      {#each fields as field (field.key + layer.folder)}
        <SettingRow {field} layer={field.isGeneral ? layers.all : layer} {models} />
      {/each}
      {#if page === 'general'}<About />{/if}
    {/if}
  {/if}
</section>

<style>
  .searched {
    margin-bottom: 14px;
  }
  .searched:not(:has(:global(.setting:not([hidden])))) {
    display: none;
  }
  header {
    flex-wrap: wrap;
    padding-bottom: 4px;
    font-size: 12px;
  }
  .searched header {
    min-height: 30px;
    border-bottom: 1px solid var(--strong-line);
  }
  h3 {
    color: var(--dim);
    letter-spacing: 0.04em;
    text-transform: uppercase;
  }
  .warning {
    margin-top: 6px;
    color: var(--needs-you);
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { Project, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import ModelSetup from '../models/ModelSetup.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import About from './About.svelte';
  import Appearance from './Appearance.svelte';
  import { Layer } from './layer.svelte';
  import McpServers from './McpServers.svelte';
  import { FIELDS, pageNames, type Page } from './pages';
  import Row from './Row.svelte';
  import SettingRow from './SettingRow.svelte';

  interface Props {
    session: SessionState | undefined;
    project: Project | undefined;
    first?: Page;
    onclose: () => void;
  }

  const { session, project, first = 'providers', onclose }: Props = $props();
  const services = useServices();
  const { backend, toasts } = services;
  let page = $state(untrack(() => first));
  // Commands such as `npm test` seldom suit every project.
  let scope = $derived<'all' | 'project'>(page === 'worktrees' && project ? 'project' : 'all');
  const layer = $derived(new Layer(backend, scope === 'project' ? project?.folder : undefined));
  const fields = $derived(FIELDS[page].filter(({ isGeneral }) => !isGeneral || !layer.folder));
  let models = $state.raw<string[]>([]);

  $effect(() => void (FIELDS[page].length > 0 && layer.read()));
  $effect(() => {
    if (page !== 'models') return;
    backend
      .call('model/list', { folder: layer.folder })
      .then((listing) => (models = listing.models.map(({ name }) => name)), toasts.report);
  });
</script>

<!-- The user may come back from editing the file. -->
<svelte:window onfocus={() => layer.read()} />

<Dialog title={t.settings.title} width={840} {onclose}>
  <div class="settings">
    <div class="pages" role="group" aria-label={t.settings.title}>
      {#each pageNames() as name (name)}
        <button aria-current={name === page && 'page'} onclick={() => (page = name)}>
          {t.settings.pages[name]}
        </button>
      {/each}
    </div>
    <section aria-label={t.settings.pages[page]}>
      {#if page === 'providers'}
        <ModelSetup {session} />
      {:else if page === 'appearance'}
        <Appearance />
      {:else}
        <header class="row">
          {#if project}
            <Segments
              label={t.settings.scope}
              options={{ all: t.settings.allProjects, project: t.settings.only(project.name) }}
              bind:value={scope}
            />
          {/if}
          <span class="grow"></span>
          {#if backend.may('settings/edit')}<button
              class="dim"
              title={layer.view?.file}
              onclick={() => layer.edit().catch(toasts.report)}
            >
              {t.settings.editFile}
            </button>{:else}<span class="dim mono clip" title={layer.view?.file}>
              {layer.view?.file}
            </span>{/if}
        </header>
        {#if layer.problem}
          <Placeholder kind="error" title={t.settings.unreadable} text={layer.problem} />
        {:else if layer.view}
          {#each layer.view.warnings as warning (warning)}<p class="warning">{warning}</p>{/each}
          {#if page === 'extensions'}
            <Row label={t.plugins.title} hint={t.settings.pluginsHint}>
              <button class="button" onclick={() => services.openScreen('plugins')}>
                {t.plugins.manage}
              </button>
            </Row>
            <McpServers {layer} />
          {/if}
          {#each fields as field (field.key + layer.folder)}
            <SettingRow {field} {layer} {models} />
          {/each}
          {#if page === 'general'}<About />{/if}
        {/if}
      {/if}
    </section>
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
  section {
    margin: -2px -10px;
    padding: 2px 10px;
    overflow-y: auto;
  }
  header {
    flex-wrap: wrap;
    padding-bottom: 4px;
    font-size: 12px;
  }
  .warning {
    margin-top: 6px;
    color: var(--needs-you);
    overflow-wrap: anywhere;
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

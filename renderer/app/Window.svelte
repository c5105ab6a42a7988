<script lang="ts">
  import { untrack } from 'svelte';
  import BoardView from '../board/BoardView.svelte';
  import { provideAgents } from '../board/context';
  import { provideHistory } from '../history/history.svelte';
  import HistoryDialogs from '../history/HistoryDialogs.svelte';
  import { t } from '../locale';
  import FolderPicker from '../projects/FolderPicker.svelte';
  import NewAgentDialog from '../projects/NewAgentDialog.svelte';
  import Sidebar from '../projects/Sidebar.svelte';
  import { ProtectionView } from '../protection/protection.svelte';
  import ProtectionDialogs from '../protection/ProtectionDialogs.svelte';
  import SettingsDialog from '../settings/SettingsDialog.svelte';
  import { theme } from '../settings/theme.svelte';
  import { isComposing } from '../ui/keyboard';
  import Placeholder from '../ui/Placeholder.svelte';
  import { provideServices } from '../ui/services';
  import Splitter from '../ui/Splitter.svelte';
  import ToastList from '../ui/ToastList.svelte';
  import type { App } from './app.svelte';
  import DropZone from './DropZone.svelte';
  import KeysDialog from './KeysDialog.svelte';
  import Screens from './Screens.svelte';
  import { shortcutFor } from './shortcuts';
  import StatusBar from './StatusBar.svelte';
  import TitleBar from './TitleBar.svelte';
  import Workspace from './Workspace.svelte';

  const props: { app: App } = $props();
  const app = provideServices(untrack(() => props.app)) as App;
  provideAgents(app);
  provideHistory(app.history);
  const { attention, backend, board, layout, navigator } = app;
  const { overview } = navigator;
  const waiting = $derived(board.waiting.length);
  const unseen = $derived(
    board.cards.filter(({ session }) => attention.isUnseen(session.id)).length,
  );
  const title = $derived(navigator.showsBoard ? t.board.title : navigator.active?.title);
  const onclose = () => (app.dialog = undefined);
  const protection = new ProtectionView(backend);
  const isAtRest = $derived(app.session?.busy === false);

  $effect(() => app.session && protection.follow(app.session.id));
  // A turn may have changed the project's settings, and so may the user, in another window.
  $effect(() => {
    if (app.session && isAtRest) void protection.refresh();
  });

  $effect(() => app.shell.setBadge(unseen));
  $effect(() => {
    if (app.inView) attention.see(app.inView);
  });

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.shown;
  });

  function onfocus() {
    app.hasFocus = true;
    void protection.refresh();
  }

  function onkeydown(event: KeyboardEvent) {
    // A terminal, a list or a dialog that has a use for the key comes first.
    if (event.defaultPrevented || isComposing(event)) return;
    // Its keys come here when the control that had the focus has gone.
    if (document.querySelector('dialog[open]')) return;
    const shortcut = shortcutFor(event);
    if (shortcut === undefined) return;
    event.preventDefault();
    if (typeof shortcut === 'string') return app.act(shortcut);
    const session = navigator.allListed[shortcut - 1];
    if (session) app.open(session.id);
  }
</script>

<svelte:window {onkeydown} {onfocus} onblur={() => (app.hasFocus = false)} />
<svelte:head>
  <title>{waiting > 0 ? `(${waiting}) ` : ''}{title || t.name}</title>
</svelte:head>

<div class="window">
  {#if backend.status === 'lost' || backend.status === 'refused'}
    <p class="banner" role="alert">{t.connection[backend.status]}</p>
  {/if}
  <div class="middle">
    {#if layout.shows('sidebar')}
      <div
        class={['sidebar', { drawer: layout.tabbed }]}
        style:width="{layout.sidebarWidth.value}px"
      >
        <Sidebar
          {navigator}
          onnew={(project) => app.askForAgent(project)}
          onboard={() => app.act('board')}
          onopen={(id) => app.open(id)}
          onadd={() => app.act('add_project')}
        />
      </div>
      {#if layout.tabbed}
        <button class="shade" aria-label={t.common.close} onclick={() => layout.toggle('sidebar')}
        ></button>
      {:else}
        <Splitter label={t.sidebar.resize} onmove={(width) => layout.resizeSidebar(width)} />
      {/if}
    {/if}
    <main>
      {#if navigator.showsBoard}
        <BoardView {app} />
      {:else if app.session}
        {#key app.session}<Workspace {app} session={app.session} />{/key}
      {:else}
        <TitleBar {layout} />
        {#if overview.problem}
          <Placeholder kind="error" title={overview.problem} />
        {:else if overview.projects}
          <Placeholder title={t.welcome.title} text={t.welcome.text}>
            <button class="button primary" onclick={() => app.act('add_project')}>
              {t.welcome.choose}
            </button>
          </Placeholder>
        {:else if backend.status !== 'refused'}
          <Placeholder kind="loading" title={t.connection.connecting} />
        {/if}
      {/if}
    </main>
  </div>
  <StatusBar current={app.session?.state} summary={navigator.shown} {protection} />
</div>

{#if app.dialog?.name === 'settings'}
  <SettingsDialog session={app.session?.state} {onclose} />
{:else if app.dialog?.name === 'screen'}
  <Screens screen={app.dialog.screen} session={app.session?.state} {onclose} />
{:else if app.dialog?.name === 'keys'}
  <KeysDialog {onclose} />
{:else if app.dialog?.name === 'folder'}
  <FolderPicker note={app.dialog.note} add={(folder) => navigator.addProject(folder)} {onclose} />
{:else if app.dialog?.name === 'new_agent'}
  {#key app.dialog}
    <NewAgentDialog
      {overview}
      project={app.dialog.project}
      inherited={app.inheritedChoices}
      start={(...order) => app.startAgent(...order)}
      {onclose}
    />
  {/key}
{:else if !app.dialog}
  <ProtectionDialogs {protection} project={navigator.project?.name ?? ''} />
{/if}
<HistoryDialogs />
<DropZone {app} />
<ToastList />

<style>
  .window,
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .middle {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }
  main {
    flex: 1;
    min-width: 0;
  }
  .sidebar {
    flex: none;
  }
  .drawer,
  .shade {
    position: absolute;
    z-index: 21;
    inset: 0;
  }
  .shade {
    z-index: 20;
    border-radius: 0;
    background: #0007;
  }
  .banner {
    padding: 5px 12px;
    background: var(--needs-you);
    color: var(--background);
    text-align: center;
  }
</style>

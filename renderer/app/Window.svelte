<script lang="ts">
  import { untrack } from 'svelte';
  import BoardView from '../board/BoardView.svelte';
  import DownloadStatus from '../local-models/DownloadStatus.svelte';
  import { t } from '../locale';
  import Sidebar from '../projects/Sidebar.svelte';
  import MachineBanner from '../remote/MachineBanner.svelte';
  import { preferences } from '../settings/preferences.svelte';
  import { theme } from '../settings/theme.svelte';
  import SharingStatus from '../sharing/SharingStatus.svelte';
  import { isComposing } from '../ui/keyboard';
  import Placeholder from '../ui/Placeholder.svelte';
  import { provideServices } from '../ui/services';
  import Splitter from '../ui/Splitter.svelte';
  import ToastList from '../ui/ToastList.svelte';
  import UpdateNotice from '../updates/UpdateNotice.svelte';
  import { act, actionFor } from './actions';
  import type { Desk } from './desk.svelte';
  import Dialogs from './Dialogs.svelte';
  import DockView from './DockView.svelte';
  import DropZone from './DropZone.svelte';
  import MachineScope from './MachineScope.svelte';
  import { agentNumberOf } from './shortcuts';
  import StatusBar from './StatusBar.svelte';
  import TitleBar from './TitleBar.svelte';
  import Welcome from './Welcome.svelte';
  import Workspace from './Workspace.svelte';

  const props: { desk: Desk } = $props();
  const desk = untrack(() => props.desk);
  const { attention, machines, layout } = desk;
  const { backend } = provideServices(desk.local);
  const app = $derived(desk.current);
  const { navigator, protection } = $derived(app);
  const { overview } = $derived(navigator);
  const cards = $derived(desk.apps.flatMap(({ board }) => board.cards));
  const waiting = $derived(desk.waiting.length);
  const unseen = $derived(cards.filter(({ session }) => attention.isUnseen(session.id)).length);
  const title = $derived(navigator.showsBoard ? t.board.title : navigator.active?.title);
  const isAtRest = $derived(app.session?.busy === false);

  $effect(() => app.session && protection.follow(app.session.id));
  // A turn may have changed the project's settings, and so may the user, in another window.
  $effect(() => {
    if (app.session && isAtRest) void protection.refresh();
  });

  $effect(() => desk.shell.setBadge(unseen));
  $effect(() => {
    for (const id of desk.inView) attention.see(id);
  });

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.shown;
    document.documentElement.dataset.motion = preferences.current.motion;
  });

  function onfocus() {
    desk.hasFocus = true;
    void protection.refresh();
  }

  function onkeydown(event: KeyboardEvent) {
    // A terminal, a list or a dialog that has a use for the key comes first.
    if (event.defaultPrevented || isComposing(event)) return;
    // A dialog's keys come here when the control that had the focus has gone.
    if (document.querySelector('dialog[open]')) return;
    const [action, number] = [actionFor(desk, event), agentNumberOf(event)];
    // To a program in a terminal, a stop is the end. A stray Esc must not be that.
    if (event.key === 'Escape' && !desk.acting.session?.state?.hosted?.program) desk.acting.stop();
    else if (number) {
      const listed = desk.listed[number - 1];
      listed?.app.open(listed.sessionId);
    } else if (action) act(desk, action);
    else return;
    event.preventDefault();
  }
</script>

<svelte:window
  ononline={() => machines.retryAll()}
  {onkeydown}
  {onfocus}
  onblur={() => (desk.hasFocus = false)}
/>
<svelte:head>
  <title>{waiting > 0 ? `(${waiting}) ` : ''}{title || t.name}</title>
</svelte:head>

<div class="window">
  {#if backend.status === 'lost' || backend.status === 'refused'}
    <p class="banner" role="alert">{t.connection[backend.status]}</p>
  {:else}
    <MachineBanner {machines} machineId={app.id} onmanage={() => act(desk, 'connect')} />
  {/if}
  <div class="middle">
    {#if layout.showsSidebar}
      <div
        class={['sidebar', { drawer: layout.tabbed }]}
        style:width="{layout.sidebarWidth.value}px"
      >
        <Sidebar {desk} />
      </div>
      {#if layout.tabbed}
        <button class="shade" aria-label={t.common.close} onclick={() => layout.toggleSidebar()}
        ></button>
      {:else}
        <Splitter label={t.sidebar.resize} onmove={(width) => layout.resizeSidebar(width)} />
      {/if}
    {/if}
    <main>
      {#key app}<MachineScope {app}>
          {#if navigator.showsBoard}
            <BoardView {desk} {app} />
          {:else if app.session}
            <div class="workbench">
              {#each app.seats.all as { seat, session } (session)}<Workspace
                  {app}
                  {session}
                  {seat}
                />{/each}
              <DockView {app} />
            </div>
          {:else}
            <TitleBar {layout} />
            {#if overview.problem}
              <Placeholder kind="error" title={overview.problem} />
            {:else if overview.projects}
              <Welcome onchoose={() => app.askForProject()} />
            {:else if backend.status !== 'refused' && machines.find(app.id)?.status !== 'failed'}
              <Placeholder kind="loading" title={t.connection.connecting} />
            {/if}
          {/if}
        </MachineScope>{/key}
    </main>
  </div>
  {#key app}<MachineScope {app}>
      <StatusBar
        current={app.session?.state}
        summary={navigator.shown}
        {protection}
        {cards}
        onprotection={(id) => app.openDialog(id)}
        onservers={() => app.openDialog('settings', 'extensions')}
      >
        {#each desk.apps as each (each)}<MachineScope app={each}>
            <SharingStatus />
            {#if each.download.pull}<DownloadStatus pull={each.download.pull} />{/if}
          </MachineScope>{/each}
        {#snippet last()}<MachineScope app={desk.local}><UpdateNotice /></MachineScope>{/snippet}
      </StatusBar>
    </MachineScope>{/key}
</div>

{#each desk.apps as each (each)}
  <MachineScope app={each}><Dialogs {desk} app={each} /></MachineScope>
{/each}
<DropZone {app} local={desk.local} />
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
  .workbench {
    --tab-height: 30px;
    position: relative;
    display: grid;
    flex: 1;
    grid-template: 'title' auto 'tabs' auto 'panes' minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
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

<!-- The dialog that is open for one machine, which need not be the one on screen. -->
<script lang="ts">
  import HistoryDialogs from '../history/HistoryDialogs.svelte';
  import Palette from '../palette/Palette.svelte';
  import FolderPicker from '../projects/FolderPicker.svelte';
  import NewAgentDialog from '../projects/NewAgentDialog.svelte';
  import ProtectionDialogs from '../protection/ProtectionDialogs.svelte';
  import RaceDialog from '../race/RaceDialog.svelte';
  import SettingsDialog from '../settings/SettingsDialog.svelte';
  import ShareDialog from '../sharing/ShareDialog.svelte';
  import WorktreesDialog from '../worktrees/WorktreesDialog.svelte';
  import type { App } from './app.svelte';
  import KeysDialog from './KeysDialog.svelte';
  import Screens from './Screens.svelte';

  const { app }: { app: App } = $props();
  const { navigator, protection } = $derived(app);
  const { overview } = $derived(navigator);
  const onclose = () => (app.dialog = undefined);
</script>

{#if app.dialog?.name === 'settings'}
  <SettingsDialog
    session={app.session?.state}
    project={navigator.project}
    first={app.dialog.page}
    {onclose}
  />
{:else if app.dialog?.name === 'palette'}
  <Palette {app} {onclose} />
{:else if app.dialog?.name === 'race'}
  <RaceDialog project={app.dialog.project} {onclose} />
{:else if app.dialog?.name === 'worktrees'}
  <WorktreesDialog project={app.dialog.project} {onclose} />
{:else if app.dialog?.name === 'screen'}
  <Screens screen={app.dialog.screen} session={app.session?.state} {onclose} />
{:else if app.dialog?.name === 'share'}
  <ShareDialog {navigator} {onclose} />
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
{:else if !app.dialog && app === app.desk.current}
  <ProtectionDialogs {protection} project={navigator.project?.name ?? ''} />
{/if}
<HistoryDialogs />

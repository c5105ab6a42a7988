<!-- The dialogs that a command can open by name. -->
<script lang="ts">
  import type { Screen, SessionState } from '../backend/contract';
  import SearchDialog from '../history/SearchDialog.svelte';
  import WizardDialog from '../local-models/WizardDialog.svelte';
  import MemoryDialog from '../memory/MemoryDialog.svelte';
  import PluginsDialog from '../plugin-store/PluginsDialog.svelte';
  import UsageDialog from '../usage/UsageDialog.svelte';

  interface Props {
    screen: Exclude<Screen, 'share'>;
    session: SessionState | undefined;
    onclose: () => void;
  }

  const { screen, session, onclose }: Props = $props();
  const SCREENS = {
    setup: WizardDialog,
    usage: UsageDialog,
    plugins: PluginsDialog,
    memory: MemoryDialog,
    search: SearchDialog,
  };
  const Shown = $derived(SCREENS[screen]);
</script>

<Shown {session} {onclose} />

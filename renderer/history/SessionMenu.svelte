<script lang="ts">
  import { t } from '../locale';
  import Menu from '../ui/Menu.svelte';
  import { useHistory } from './history.svelte';

  let { sessionId, open = $bindable(false) }: { sessionId: string; open?: boolean } = $props();
  const history = useHistory();
  const archiving = $derived(
    history.overview.session(sessionId)?.archived ? 'unarchive' : 'archive',
  );
  const items = $derived([
    ...(history.shown && history.shown.id !== sessionId
      ? [{ label: t.panes.openBeside, run: () => history.openBeside(sessionId) }]
      : []),
    { label: t.history.menu.find, run: () => history.open(sessionId, {}) },
    ...(['rename', archiving, 'export', 'delete'] as const).map((action) => ({
      label: t.history.menu[action],
      isDanger: action === 'delete',
      run: () => history.perform(action, sessionId),
    })),
  ]);
</script>

<Menu label={t.history.menu.label} {items} bind:open />

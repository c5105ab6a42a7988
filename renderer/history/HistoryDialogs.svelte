<script lang="ts">
  import DeleteDialog from './DeleteDialog.svelte';
  import { useHistory } from './history.svelte';
  import RenameDialog from './RenameDialog.svelte';
  import SessionMenu from './SessionMenu.svelte';

  const history = useHistory();
  const onclose = () => (history.dialog = undefined);
</script>

{#if history.menu}
  {#key history.menu}<SessionMenu {...history.menu} />{/key}
{/if}
{#if history.dialog?.action === 'rename'}
  <RenameDialog session={history.dialog.session} {onclose} />
{:else if history.dialog?.action === 'delete'}
  <DeleteDialog session={history.dialog.session} {onclose} />
{/if}

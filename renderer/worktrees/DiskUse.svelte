<script lang="ts">
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  const { folder, name }: { folder: string; name: string } = $props();
  const { backend } = useServices();
</script>

<span class="dim grow">
  {#await backend.call('worktree/diskUse', { folder, name }) then { bytes }}
    {t.worktrees.size(Math.ceil(bytes / 2 ** 20))}
  {:catch error}
    {messageOf(error)}
  {/await}
</span>

<style>
  span {
    text-align: end;
    white-space: nowrap;
  }
</style>

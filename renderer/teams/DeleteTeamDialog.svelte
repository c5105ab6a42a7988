<script lang="ts">
  import { onMount } from 'svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  const { folder, team, onclose }: { folder: string; team: string; onclose: () => void } = $props();
  const { backend } = useServices();
  let losses = $state<string[]>();
  let problem = $state<string>();
  let isBusy = $state(false);
  const report = (error: unknown) => (problem = messageOf(error));
  const look = () =>
    backend.call('team/losses', { folder, team }).then((found) => (losses = found), report);

  onMount(() => void look());

  async function remove() {
    isBusy = true;
    try {
      await backend.call('team/delete', { folder, team, force: Boolean(losses?.length) });
      onclose();
    } catch (error) {
      report(error);
      await look();
    }
    isBusy = false;
  }
</script>

<Dialog title={t.teams.delete(team)} {onclose}>
  <p>{t.teams.deleteText}</p>
  {#if losses?.length}
    <p class="problem">{t.teams.wouldLose}</p>
    <ul>
      {#each losses as loss (loss)}<li>{loss}</li>{/each}
    </ul>
  {/if}
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  <div class="row actions">
    <button class="button" onclick={onclose}>{t.common.cancel}</button>
    <button
      class={['button', { primary: !losses?.length }]}
      disabled={!losses || isBusy}
      onclick={remove}
    >
      {losses?.length ? t.teams.discard : t.teams.deleteConfirm}
    </button>
  </div>
</Dialog>

<style>
  .problem {
    margin-top: 12px;
    white-space: pre-wrap;
  }
  ul {
    margin: 4px 0 0;
    overflow-wrap: anywhere;
  }
  .actions {
    justify-content: end;
    margin-top: 16px;
  }
</style>

<script lang="ts">
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { COMMAND_KEY } from '../ui/keyboard';

  const { shortcuts, onclose }: { shortcuts: [string, string][]; onclose: () => void } = $props();
  const rows = $derived([
    ...shortcuts,
    [t.keys.switch_agent, `${COMMAND_KEY} 1…9`],
    [t.keys.stop, 'Esc'],
    [t.keys.mode, 'Shift Tab'],
    [t.keys.newLine, 'Shift Enter'],
    [t.keys.history, '↑ ↓'],
    [t.keys.page, 'PgUp PgDn'],
    [t.keys.answer, '1…4'],
  ]);
</script>

<Dialog title={t.keys.title} {onclose}>
  {#each rows as [what, keys] (what)}
    <p class="row"><span class="grow">{what}</span><span class="pill">{keys}</span></p>
  {/each}
</Dialog>

<style>
  p {
    padding: 3px 0;
  }
</style>

<script lang="ts">
  import type { SharedTerminal } from '../backend/contract';
  import { t } from '../locale';

  const { terminals }: { terminals: SharedTerminal[] } = $props();
  let chosenId = $state<string>();
  const shown = $derived(terminals.find(({ id }) => id === chosenId) ?? terminals[0]);
  let followsEnd = true;

  function keepAtEnd(box: HTMLElement) {
    if (shown?.text && followsEnd) box.scrollTop = box.scrollHeight;
  }
</script>

<header class="pane-bar row">
  {#each terminals as { id, title } (id)}
    {#if id === shown?.id}
      <h2 class="clip">{t.guest.terminal(title)}</h2>
    {:else}
      <button class="clip dim" onclick={() => (chosenId = id)}>{title}</button>
    {/if}
  {/each}
</header>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (a scroller must be reachable by keyboard) -->
<pre
  tabindex="0"
  onscroll={({ currentTarget: box }) =>
    (followsEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 20)}
  {@attach keepAtEnd}>{shown?.text}</pre>

<style>
  header {
    gap: 16px;
  }
  pre {
    flex: 1;
    min-height: 0;
    padding: 8px 12px;
    overflow-y: auto;
    background: var(--sidebar);
  }
</style>

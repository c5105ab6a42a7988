<script lang="ts">
  import type { LocalActivity } from '../backend/contract';
  import { t } from '../locale';
  import TerminalView from '../terminals/TerminalView.svelte';

  const { terminal }: { terminal: NonNullable<LocalActivity['terminal']> } = $props();
  // The command may be about to ask for a password.
  let wantsFocus = $state(true);
</script>

<section
  aria-label={t.wizard.terminal.label}
  {@attach (box) => box.scrollIntoView({ block: 'nearest' })}
>
  {#key terminal.id}<TerminalView terminalId={terminal.id} bind:wantsFocus />{/key}
</section>
{#if !terminal.isRunning}<p class="dim">{t.wizard.terminal.ended}</p>{/if}

<style>
  section {
    display: flex;
    flex-direction: column;
    height: 200px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sidebar);
  }
</style>

<script lang="ts">
  import { t } from '../locale';
  import { theme } from '../settings/theme.svelte';
  import { useFileLinks } from '../ui/file-links';
  import { messageOf } from '../ui/format';
  import { onMac } from '../ui/keyboard';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import type { Screen } from './screen';

  interface Props {
    terminalId: string;
    /** Set to ask for the keyboard's focus, and cleared once it has been taken. */
    wantsFocus: boolean;
  }

  let { terminalId, wantsFocus = $bindable() }: Props = $props();
  const services = useServices();
  const files = useFileLinks();
  let screen = $state.raw<Screen>();
  let problem = $state('');

  let finding = $state.raw<{ text: string }>();

  export const text = () => screen?.text;

  export function find() {
    finding = { text: finding ? '' : (screen?.selection.split('\n')[0] ?? '') };
  }

  function closeFind() {
    finding = undefined;
    screen?.focus();
  }

  /** Ctrl+F is the shell's. */
  function onkeydown(event: KeyboardEvent) {
    const isHeld = onMac ? event.metaKey && !event.shiftKey : event.ctrlKey && event.shiftKey;
    if (!isHeld || event.altKey || event.code !== 'KeyF') return;
    event.preventDefault();
    find();
  }

  function attach(element: HTMLElement) {
    let gone = false;
    const open = async () => {
      const { Screen } = await import('./screen');
      await Screen.ready();
      if (!gone)
        screen = new Screen(element, terminalId, services, files, (text) => (problem = text));
    };
    open().catch((error: unknown) => (problem = messageOf(error)));
    return () => {
      gone = true;
      screen?.dispose();
    };
  }

  $effect(() => {
    void theme.shown;
    screen?.recolour();
  });

  $effect(() => {
    if (!screen || !wantsFocus) return;
    screen.focus();
    wantsFocus = false;
  });
</script>

{#if problem}
  <Placeholder kind="error" title={t.terminal.failed} text={problem} />
{:else}
  <div class="view" role="presentation" {onkeydown}>
    {#if finding && screen}
      {#await import('./TerminalFind.svelte') then { default: TerminalFind }}
        {#if finding}<TerminalFind {screen} request={finding} onclose={closeFind} />{/if}
      {/await}
    {/if}
    <div class="screen" {@attach attach}></div>
  </div>
{/if}

<style>
  .view {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .screen {
    flex: 1;
    min-height: 0;
    margin: 8px 0 4px 10px;
    overflow: hidden;
    font-variant-ligatures: none;
  }
  div :global(.xterm-viewport) {
    background: none;
  }
</style>

<script lang="ts">
  import { t } from '../locale';
  import { theme } from '../settings/theme.svelte';
  import { useFileLinks } from '../ui/file-links';
  import { messageOf } from '../ui/format';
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

  export const text = () => screen?.text;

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
  <div {@attach attach}></div>
{/if}

<style>
  div {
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

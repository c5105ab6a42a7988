<!-- What a command printed. It opens at the first error, and else follows the end. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { splitAtError } from './first-error';
  import MarkedOutput from './MarkedOutput.svelte';

  interface Props {
    title: string;
    output: string;
    onclose: () => void;
    /** Only the output of a command that has failed is searched for an error. */
    state?: 'running' | 'passed' | 'failed';
    /** The name of the output, for a screen reader. */
    label?: string;
    /** Stands above the output. */
    children?: Snippet;
  }

  const NEAR_END_PIXELS = 20;

  const { title, output, onclose, state: ran = 'failed', label, children }: Props = $props();
  const parts = $derived(ran === 'failed' ? splitAtError(output) : undefined);
  let box = $state<HTMLElement>();

  let followsEnd = true;

  $effect(() => {
    if (box && output && !parts && followsEnd) box.scrollTop = box.scrollHeight;
  });
</script>

<Dialog {title} {onclose} wide>
  <div class="content">
    {@render children?.()}
    <div class="frame">
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (a scroller must be reachable by keyboard) -->
      <div
        bind:this={box}
        class="output"
        role="group"
        tabindex="0"
        aria-label={label ?? t.checks.printed}
        onscroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          (followsEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS)}
      >
        {#if parts}
          <pre><MarkedOutput {parts} /></pre>
        {:else if output}
          <pre>{output}</pre>
        {:else if ran !== 'running'}
          <p class="dim">{t.checks.silent}</p>
        {/if}
      </div>
      {#if output}<div class="copy"><CopyButton text={output} /></div>{/if}
    </div>
  </div>
</Dialog>

<style>
  .content {
    display: flex;
    flex-direction: column;
    gap: 10px;
    height: calc(86vh - 84px);
    white-space: normal;
    overflow-wrap: anywhere;
  }
  .frame {
    position: relative;
    flex: 1;
    min-height: 120px;
  }
  .output {
    position: absolute;
    inset: 0;
    padding: 8px 10px;
    overflow: auto;
    border-radius: 6px;
    background: var(--sidebar);
  }
  .copy {
    position: absolute;
    top: 4px;
    right: 14px;
    border-radius: 6px;
    background: var(--sidebar);
  }
</style>

<!-- What a command printed. It opens at the first error, and else follows the end. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { firstError } from './first-error';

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
  const ABOVE_ERROR_PIXELS = 100;
  const { title, output, onclose, state: ran = 'failed', label, children }: Props = $props();
  const lines = $derived(output.split('\n'));
  const errorAt = $derived(ran === 'failed' ? firstError(lines) : -1);
  const before = $derived([...lines.slice(0, errorAt), ''].join('\n'));
  const after = $derived(lines.slice(errorAt + 1).join('\n'));
  let box = $state<HTMLElement>();
  let error = $state<HTMLElement>();
  let followsEnd = true;

  $effect(() => {
    if (!box || !output) return;
    if (error) box.scrollTop = error.offsetTop - ABOVE_ERROR_PIXELS;
    else if (followsEnd) box.scrollTop = box.scrollHeight;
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
        {#if errorAt >= 0}
          <pre>{before}<mark bind:this={error}>{lines[errorAt]}</mark>{after}</pre>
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
  mark {
    display: block;
    margin: 0 -10px;
    padding: 0 10px;
    background: var(--removed);
    box-shadow: inset 2px 0 var(--failed);
    color: inherit;
  }
  .copy {
    position: absolute;
    top: 4px;
    right: 14px;
    border-radius: 6px;
    background: var(--sidebar);
  }
</style>

<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import X from '@lucide/svelte/icons/x';
  import { tick, untrack } from 'svelte';
  import { on } from 'svelte/events';
  import type { Finding } from '../conversation/session.svelte';
  import { t } from '../locale';
  import { isComposing } from '../ui/keyboard';
  import type { Finder } from './finder.svelte';

  interface Props {
    finder: Finder;
    request: Finding;
    onclose: () => void;
  }

  const { finder, request, onclose }: Props = $props();
  const words = t.history.find;
  const STEPS = [
    { step: -1, label: words.previous, Icon: ChevronUp },
    { step: 1, label: words.next, Icon: ChevronDown },
  ] as const;
  let field = $state<HTMLInputElement>();
  const status = $derived.by(() => {
    const { result, position, total } = finder;
    if (!result) return '';
    return (
      result.problem ?? (total > 0 ? words.place(position, total, result.hasMore) : words.none)
    );
  });

  $effect(() => {
    const asked = request;
    untrack(() => finder.begin(asked));
    // Later than the composer, which takes the focus when a session opens.
    void tick().then(() => field?.select());
  });
  $effect(() =>
    finder.follow(
      finder.text,
      untrack(() => request),
    ),
  );
  $effect(() => finder.highlight());
  $effect(() => () => finder.end());

  /** Takes the bar's keys from anywhere in the window, ahead of the Esc that would stop the agent. */
  function onkeydown(event: KeyboardEvent) {
    if (event.defaultPrevented || isComposing(event)) return;
    const isAgain =
      event.key === 'F3' || (event.code === 'KeyG' && (event.ctrlKey || event.metaKey));
    if (isAgain || (event.key === 'Enter' && event.target === field))
      finder.step(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape' && !document.querySelector('dialog[open]')) onclose();
    else return;
    event.preventDefault();
  }

  $effect(() => on(document, 'keydown', onkeydown));
</script>

<div class="pane-bar row" role="search">
  <input
    class="field grow"
    aria-label={t.history.keys.find}
    placeholder={t.history.keys.find}
    maxlength="500"
    bind:this={field}
    bind:value={finder.text}
  />
  <span class="dim clip" role="status" title={status}>{status}</span>
  {#each STEPS as { step, label, Icon } (step)}
    <button
      class="icon-button"
      aria-label={label}
      title={label}
      disabled={finder.total === 0}
      onclick={() => finder.step(step)}
    >
      <Icon size={15} />
    </button>
  {/each}
  <button class="icon-button" aria-label={words.close} title={words.close} onclick={onclose}>
    <X size={15} />
  </button>
</div>

<style>
  div {
    gap: 2px;
  }
  input {
    padding-block: 2px;
  }
  span {
    min-width: 80px;
    max-width: 50%;
    padding: 0 6px;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  :global(::highlight(found)) {
    background: #e5b45b55;
  }
  :global(::highlight(found-here)) {
    background: #f0b840;
    color: #141614;
  }
</style>

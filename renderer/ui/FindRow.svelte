<!-- The field and the buttons of a find bar. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';

  interface Props {
    label: string;
    text: string;
    field?: HTMLInputElement;
    status: string;
    hasMatches: boolean;
    onstep: (step: 1 | -1) => void;
    onclose: () => void;
    onkeydown?: (event: KeyboardEvent) => void;
  }

  let {
    label,
    text = $bindable(),
    field = $bindable(),
    status,
    hasMatches,
    onstep,
    onclose,
    onkeydown,
  }: Props = $props();
  const words = t.history.find;
  const STEPS = [
    { step: -1, name: words.previous, Icon: ChevronUp },
    { step: 1, name: words.next, Icon: ChevronDown },
  ] as const;
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys come from its controls) -->
<div class="pane-bar row" role="search" {onkeydown}>
  <input
    class="field grow"
    aria-label={label}
    placeholder={label}
    maxlength="500"
    bind:this={field}
    bind:value={text}
  />
  <span class="dim clip" role="status" title={status}>{status}</span>
  {#each STEPS as { step, name, Icon } (step)}
    <button
      class="icon-button"
      aria-label={name}
      title={name}
      disabled={!hasMatches}
      onclick={() => onstep(step)}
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
</style>

<script lang="ts" module>
  export interface Option {
    value: string;
    label?: string;
    description?: string;
  }
</script>

<!-- A list that is steered from elsewhere: the keyboard's focus stays in the field that owns it. -->
<script lang="ts">
  interface Props {
    id: string;
    label: string;
    options: Option[];
    index: number;
    onpick: (option: Option) => void;
  }

  const { id, label, options, index, onpick }: Props = $props();
  let list: HTMLElement;

  $effect(() => list.children[index]?.scrollIntoView({ block: 'nearest' }));
</script>

<div bind:this={list} {id} role="listbox" aria-label={label}>
  {#each options as option, position (position)}
    <button
      id="{id}-{position}"
      class="row"
      role="option"
      tabindex="-1"
      aria-selected={position === index}
      onmousedown={(event) => event.preventDefault()}
      onclick={() => onpick(option)}
    >
      <span class="label clip">{option.label ?? option.value}</span>
      {#if option.description}<span class="dim clip grow">{option.description}</span>{/if}
    </button>
  {/each}
</div>

<style>
  div {
    max-height: min(300px, 45vh);
    overflow-y: auto;
  }
  button {
    width: 100%;
    padding: 4px 8px;
  }
  button:hover,
  [aria-selected='true'] {
    background: var(--hover);
  }
  .dim {
    flex-basis: auto;
    flex-shrink: 1000;
    font-size: 12px;
    text-align: end;
  }
</style>

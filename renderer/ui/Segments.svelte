<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: Record<Value, string>;
    value: Value;
  }

  let { label, options, value = $bindable() }: Props = $props();
</script>

<div role="group" aria-label={label}>
  {#each Object.keys(options) as Value[] as option (option)}
    <button aria-pressed={option === value} onclick={() => (value = option)}>
      {options[option]}
    </button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 1px;
    border: 1px solid var(--line);
    border-radius: 7px;
  }
  button {
    padding: 1px 9px;
    border-radius: 5px;
    color: var(--dim);
    font-size: 12px;
  }
  [aria-pressed='true'] {
    background: var(--hover);
    color: var(--text);
  }
</style>

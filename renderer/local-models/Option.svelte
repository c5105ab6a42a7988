<!-- One row of a list of which one is chosen. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    group: string;
    checked: boolean;
    onchoose: () => void;
    children: Snippet;
  }

  const { group, checked, onchoose, children }: Props = $props();
</script>

<label class={['row', { checked }]}>
  <input type="radio" name={group} {checked} onchange={onchoose} />
  {@render children()}
</label>

<style>
  label {
    gap: 10px;
    padding: 7px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
    cursor: pointer;
  }
  label:hover {
    border-color: var(--strong-line);
  }
  label.checked {
    border-color: var(--accent);
  }
  input {
    flex: none;
    margin: 0;
    accent-color: var(--accent);
  }
</style>

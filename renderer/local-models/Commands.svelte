<script lang="ts">
  import CopyButton from '../ui/CopyButton.svelte';

  const { steps }: { steps: string[] } = $props();
</script>

<div>
  <pre class="grow">{#each steps as step, index (index)}<code>{step}</code>{/each}</pre>
  <CopyButton text={steps.join('\n')} />
</div>

<style>
  div {
    display: flex;
    padding: 6px 6px 6px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sidebar);
  }
  pre {
    padding: 4px 0;
  }
  code {
    display: block;
    padding-left: 2ch;
    text-indent: -2ch;
  }
</style>

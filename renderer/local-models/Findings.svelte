<script lang="ts">
  import type { Finding } from '../backend/contract';
  import Notice from '../conversation/Notice.svelte';
  import Commands from './Commands.svelte';

  const { findings }: { findings: Finding[] } = $props();
</script>

{#each findings as { level, text, steps }, index (index)}
  <Notice {level} {text} />
  {#if steps?.length}<Commands {steps} />{/if}
{/each}

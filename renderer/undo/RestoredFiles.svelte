<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { RestoredFile, RestoreTarget } from '../backend/contract';
  import { t } from '../locale';
  import RestoredFileRow from './RestoredFileRow.svelte';
  import { isBlocked } from './time-travel';

  interface Props {
    files: RestoredFile[];
    request: { sessionId: string; target: RestoreTarget; withDoubtful: boolean };
    unticked: SvelteSet<string>;
  }

  const { files, request, unticked }: Props = $props();
  const MOST_LISTED = 300;
  // What cannot be restored comes first, so that it is never beyond the end of the list.
  const listed = $derived(
    [...files.filter(isBlocked), ...files.filter((file) => !isBlocked(file))].slice(0, MOST_LISTED),
  );
</script>

<ul>
  {#each listed as file (file.path)}
    <RestoredFileRow
      {file}
      {request}
      ticked={!unticked.has(file.path)}
      ontick={() => unticked.delete(file.path) || unticked.add(file.path)}
    />
  {/each}
</ul>
{#if files.length > listed.length}
  <p class="dim">{t.changes.omitted(files.length - listed.length)}</p>
{/if}

<style>
  ul {
    max-height: 40vh;
    margin: 0;
    padding: 2px 0;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
</style>

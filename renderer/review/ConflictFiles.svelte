<script lang="ts">
  import type { ConflictedFile } from '../backend/contract';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import ConflictHunkView from './ConflictHunkView.svelte';
  import type { OwnConflict } from './conflicts';

  const { folder, conflict }: { folder: string; conflict: OwnConflict } = $props();
  const { backend } = useServices();
  const MOST_FILES = 100;
  const MOST_HUNKS = 20;
  let files = $state.raw<ConflictedFile[]>();
  let problem = $state<string>();

  // The hunks that are shown stay until newer ones have come.
  $effect(() => {
    const [first, other] = conflict.sides;
    const second = other.type === 'base' ? undefined : other.name;
    let isCurrent = true;
    backend.call('conflicts/hunks', { folder, first: first.name, second }).then(
      (answer) => isCurrent && ([files, problem] = [answer, undefined]),
      (error: unknown) => isCurrent && (problem = messageOf(error)),
    );
    return () => (isCurrent = false);
  });
</script>

<section>
  <h3>{t.conflicts.with(conflict.other)}</h3>
  {#if problem}
    <p class="problem">{problem}</p>
  {:else if !files}
    <p class="dim">{t.common.loading}</p>
  {:else}
    {#each files.slice(0, MOST_FILES) as { path, kind, hunks } (path)}
      <article>
        <header class="mono">{path}</header>
        {#each hunks.slice(0, MOST_HUNKS) as hunk, index (index)}
          <ConflictHunkView {path} {hunk} {conflict} />
        {:else}
          <p class="dim">{t.conflicts.kinds[kind]}</p>
        {/each}
        {#if hunks.length > MOST_HUNKS}
          <p class="dim">{t.conflicts.moreHunks(hunks.length - MOST_HUNKS)}</p>
        {/if}
      </article>
    {/each}
    {#if files.length > MOST_FILES}
      <p class="dim">{t.conflicts.moreFiles(files.length - MOST_FILES)}</p>
    {/if}
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  section:not(:first-child) {
    margin-top: 20px;
  }
  article {
    border: 1px solid var(--line);
    border-radius: 8px;
    overflow: hidden;
  }
  header,
  article p {
    padding: 6px 12px;
  }
  header {
    border-bottom: 1px solid var(--line);
    background: var(--raised);
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import type { Project } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import ClearLanded from './ClearLanded.svelte';
  import RemovedWorktrees from './RemovedWorktrees.svelte';
  import ScriptsForm from './ScriptsForm.svelte';
  import WorktreeRow from './WorktreeRow.svelte';
  import { removedOf, worktreesOf } from './worktrees.svelte';

  const { project, onclose }: { project: Project; onclose: () => void } = $props();
  const { backend } = useServices();
  const folder = $derived(project.folder);
  // The engine tells of the two lists one after the other.
  const removed = $derived(removedOf(backend, folder) ?? []);
  const worktrees = $derived(
    worktreesOf(backend, folder)?.filter(
      ({ path, createdAt }) =>
        !removed.some((each) => each.path === path && each.createdAt === createdAt),
    ),
  );
</script>

<Dialog title="{t.worktrees.title} · {project.name}" {onclose}>
  {#await backend.call('worktree/facts', { folder })}
    <p class="dim">{t.common.loading}</p>
  {:then facts}
    {#if facts.problem}
      <p class="dim">{facts.problem}</p>
    {:else}
      <ScriptsForm {folder} {facts} />
      <ClearLanded {folder} worktrees={worktrees ?? []} />
      <ul>
        {#each worktrees?.toReversed() ?? [] as worktree (worktree.name)}
          <WorktreeRow {folder} {worktree} />
        {/each}
      </ul>
      {#if !worktrees?.length}<p class="dim">
          {worktrees ? t.worktrees.none : t.common.loading}
        </p>{/if}
      <RemovedWorktrees {folder} />
    {/if}
  {:catch error}
    <p class="problem" role="alert">{messageOf(error)}</p>
  {/await}
</Dialog>

<style>
  ul {
    margin: 14px 0 0;
    padding: 0;
  }
</style>

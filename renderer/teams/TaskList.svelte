<script lang="ts">
  import type { TeamTaskView } from '../backend/contract';
  import { t } from '../locale';

  const { tasks }: { tasks: TeamTaskView[] } = $props();

  function stateOf({ status, waitsFor, isUnlanded }: TeamTaskView): string {
    if (isUnlanded) return t.teams.unlanded;
    return waitsFor.length > 0 ? t.teams.waitsFor(waitsFor) : t.teams.status[status];
  }
</script>

<ul aria-label={t.teams.tasks}>
  {#each tasks as task (task.id)}
    <li>
      <details>
        <summary class="row">
          <span class="dim">#{task.id}</span>
          <span class="grow clip">{task.title}</span>
          <span class="dim clip owner">{task.owner}</span>
          <span class={['state', task.isUnlanded ? 'unlanded' : task.status]}>{stateOf(task)}</span>
        </summary>
        <p class="dim">{task.description || task.title}</p>
      </details>
    </li>
  {:else}
    <li class="row dim">{t.teams.noTasks}</li>
  {/each}
</ul>

<style>
  .owner {
    flex: none;
    max-width: 25%;
  }
  .state {
    flex: none;
    min-width: 76px;
    max-width: 40%;
    color: var(--dim);
    font-size: 12px;
    text-align: end;
  }
  .in_progress {
    color: var(--working);
  }
  .completed {
    color: var(--accent);
  }
  .unlanded {
    color: var(--needs-you);
  }
</style>

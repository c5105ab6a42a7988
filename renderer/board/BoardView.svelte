<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { App } from '../app/app.svelte';
  import TitleBar from '../app/TitleBar.svelte';
  import { isUnderWay, land, landingOf } from '../landing/landings';
  import { t } from '../locale';
  import RaceDialog from '../race/RaceDialog.svelte';
  import TeamPanel from '../teams/TeamPanel.svelte';
  import { teamsOf } from '../teams/teams';
  import { messageOf } from '../ui/format';
  import Placeholder from '../ui/Placeholder.svelte';
  import WorktreesDialog from '../worktrees/WorktreesDialog.svelte';
  import { COLUMNS } from './board.svelte';
  import BoardColumn from './BoardColumn.svelte';

  const { app }: { app: App } = $props();
  const { backend, board, navigator, toasts } = $derived(app);
  const projects = $derived(navigator.overview.projects ?? []);
  const only = $derived(navigator.overview.project(board.filter.value));
  const project = $derived(only ?? navigator.project);
  const isShown = (each: { project: { id: string } }) => !only || each.project.id === only.id;
  const cards = $derived(board.cards.filter((card) => isShown(card) && !card.isInRace));
  const races = $derived(board.races.filter(isShown));
  const teams = $derived(
    (only ? [only] : projects).flatMap(({ folder }) =>
      teamsOf(backend, folder).map((team) => ({ team, folder })),
    ),
  );
  let dialog = $state<'race' | 'worktrees'>();
  const onclose = () => (dialog = undefined);
  const interrupted = $derived(
    cards.filter(({ session, column }) => session.canContinue && column === 'needs_you'),
  );

  const landable = $derived(
    cards.filter(
      ({ column, project: { folder }, worktree }) =>
        column === 'ready' &&
        worktree?.progress?.files &&
        !isUnderWay(landingOf(backend, folder, worktree)),
    ),
  );

  /** Oldest first, and each project in a queue of its own. */
  function landAll() {
    for (const { id, folder } of projects) {
      const own = landable.filter((card) => card.project.id === id);
      const names = own.flatMap(({ worktree }) => worktree?.name ?? []).reverse();
      if (names.length > 0) void land(app, { folder, names });
    }
  }

  function continueAll() {
    for (const { session } of interrupted) {
      backend
        .call('session/continue', { sessionId: session.id })
        .catch((error: unknown) =>
          toasts.report(t.board.failedFor(session.title, messageOf(error))),
        );
    }
  }
</script>

<TitleBar layout={app.layout}>
  {#if !app.layout.tabbed || projects.length === 1}<h2>{t.board.title}</h2>{/if}
  {#if projects.length > 1}
    <select
      class="pill"
      aria-label={t.board.project}
      bind:value={() => only?.id ?? '', (id) => (board.filter.value = id)}
    >
      <option value="">{t.board.allProjects}</option>
      {#each projects as { id, name } (id)}<option value={id}>{name}</option>{/each}
    </select>
  {/if}
  <span class="grow"></span>
  <button class="button" title={project?.name} onclick={() => (dialog = 'worktrees')}>
    {t.board.worktrees}
  </button>
  <button class="button" title={project?.name} onclick={() => (dialog = 'race')}>
    {t.board.race}
  </button>
  <button
    class="button primary"
    aria-label={t.sidebar.newAgent}
    onclick={() => app.askForAgent(project)}
  >
    {#if app.layout.tabbed}<Plus size={19} />{:else}{t.sidebar.newAgent}{/if}
  </button>
</TitleBar>

{#if cards.length + races.length + teams.length === 0}
  <Placeholder title={t.board.emptyTitle} text={t.board.emptyText} />
{:else}
  <div class="board">
    {#each teams as { team, folder } (team.id)}
      <TeamPanel {team} {folder} overview={navigator.overview} />
    {/each}
    <div class="columns">
      {#each COLUMNS as column (column)}
        <BoardColumn
          {column}
          cards={cards.filter((card) => card.column === column)}
          showsProject={!only && projects.length > 1}
          races={races.filter((race) => race.column === column)}
        >
          {#snippet action()}
            {#if column === 'needs_you' && interrupted.length > 0}
              <button class="pill action" onclick={continueAll}>{t.board.continueAll}</button>
            {:else if column === 'ready' && landable.length > 1}
              <button class="pill action" onclick={landAll}>{t.board.landAll}</button>
            {/if}
          {/snippet}
        </BoardColumn>
      {/each}
    </div>
  </div>
{/if}

{#if project && dialog === 'race'}
  <RaceDialog {project} {onclose} />
{:else if project && dialog === 'worktrees'}
  <WorktreesDialog {project} {onclose} />
{/if}

<style>
  .board {
    container-type: inline-size;
    flex: 1;
    overflow-y: auto;
  }
  .columns {
    display: grid;
    grid-template-columns: repeat(var(--columns, 4), minmax(0, 1fr));
    gap: 22px 12px;
    padding: 14px 16px;
  }
  @container (width < 820px) {
    .columns {
      --columns: 2;
    }
  }
  @container (width < 480px) {
    .columns {
      --columns: 1;
    }
  }
  select {
    max-width: 180px;
    background: var(--background);
  }
  .action {
    flex: none;
    padding-inline: 7px;
    border-color: var(--strong-line);
    color: var(--text);
  }
</style>

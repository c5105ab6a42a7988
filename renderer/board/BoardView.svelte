<script lang="ts" module>
  import type { Desk } from '../app/desk.svelte';
  import Select from '../ui/Select.svelte';
  import { Stored } from '../ui/stored.svelte';

  /** The key of the one project that is shown, or empty for all. */
  const filter = new Stored('board.project', '');
</script>

<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { App } from '../app/app.svelte';
  import MachineScope from '../app/MachineScope.svelte';
  import TitleBar from '../app/TitleBar.svelte';
  import type { Project } from '../backend/contract';
  import { land } from '../landing/landings';
  import { t } from '../locale';
  import TeamPanel from '../teams/TeamPanel.svelte';
  import { teamsOf, withLeads } from '../teams/teams';
  import { messageOf } from '../ui/format';
  import Placeholder from '../ui/Placeholder.svelte';
  import { worktreeOf } from '../worktrees/worktrees.svelte';
  import { COLUMNS, type Board } from './board.svelte';
  import BoardColumn from './BoardColumn.svelte';
  import BoardGrid from './BoardGrid.svelte';

  const { desk, app }: { desk: Desk; app: App } = $props();
  const { toasts } = $derived(app);
  // The same path on two machines makes the same id.
  const keyOf = (owner: App, { id }: Project) => (owner.machine ? `${id}@${owner.id}` : id);
  const places = $derived(
    desk.apps.flatMap((app) =>
      (app.navigator.overview.projects ?? []).map((project) => ({
        app,
        project,
        key: keyOf(app, project),
      })),
    ),
  );
  const only = $derived(places.find(({ key }) => key === filter.value));
  const owner = $derived(only?.app ?? app);
  const project = $derived(only?.project ?? app.navigator.project);
  const gather = <Item extends { project: Project }>(itemsOf: (board: Board) => Item[]) =>
    desk.apps
      .flatMap((app) => itemsOf(app.board).map((item) => ({ ...item, app })))
      .filter((each) => !only || keyOf(each.app, each.project) === only.key);
  const cards = $derived(
    gather((board) => board.cards)
      .filter(({ isInRace }) => !isInRace)
      .sort((a, b) => b.session.createdAt - a.session.createdAt),
  );
  const races = $derived(gather((board) => board.races));
  const teams = $derived(
    (only ? [only] : places).flatMap(({ app, project: { folder } }) =>
      teamsOf(app.backend, folder).map((team) => ({ app, team, folder })),
    ),
  );
  const interrupted = $derived(
    cards.filter(
      ({ session, column }) =>
        session.canContinue && column === 'needs_you' && session.standing.next === 'continue',
    ),
  );

  const landable = $derived(
    cards.filter(
      ({ column, session }) =>
        column === 'ready' &&
        session.standing.next === 'land' &&
        session.standing.state !== 'reverted',
    ),
  );
  const isLoading = $derived(
    desk.apps.some(
      ({ board, machine, navigator }) =>
        board.isLoading && (!machine || navigator.overview.projects),
    ),
  );

  /** Oldest first, and each project in a queue of its own. */
  function landAll() {
    for (const { app, project, key } of places) {
      const worktreesIn = (some: typeof cards) =>
        some
          .filter((card) => keyOf(card.app, card.project) === key)
          .flatMap(({ session }) => worktreeOf(app.backend, project.folder, session) ?? []);
      const resting = cards.filter(
        ({ column, session }) =>
          /ready|landed/.test(column) && session.standing.state !== 'reverted',
      );
      const names = withLeads(worktreesIn(landable).reverse(), worktreesIn(resting));
      if (names.length > 0) void land(app, { folder: project.folder, names });
    }
  }

  function continueAll() {
    for (const { app, session } of interrupted) {
      app.backend
        .call('session/continue', { sessionId: session.id })
        .catch((error: unknown) =>
          toasts.report(t.board.failedFor(session.title, messageOf(error))),
        );
    }
  }
</script>

<TitleBar layout={app.layout}>
  {#if !app.layout.tabbed || places.length === 1}<h2>{t.board.title}</h2>{/if}
  {#if places.length > 1}
    <Select
      class="pill"
      aria-label={t.board.project}
      choices={[
        { value: '', label: t.board.allProjects },
        ...places.map(({ app: { machine }, project: { name }, key }) => ({
          value: key,
          label: machine ? t.board.onMachine(name, machine.name) : name,
        })),
      ]}
      bind:value={() => only?.key ?? '', (key) => (filter.value = key)}
    />
  {/if}
  <span class="grow"></span>
  <button
    class="button"
    title={project?.name}
    onclick={() => owner.openDialog('worktrees', project)}
  >
    {t.board.worktrees}
  </button>
  <button class="button" title={project?.name} onclick={() => owner.openDialog('race', project)}>
    {t.board.race}
  </button>
  <button
    class="button primary"
    aria-label={t.sidebar.newAgent}
    onclick={() => owner.askForAgent(project)}
  >
    {#if app.layout.tabbed}<Plus size={19} />{:else}{t.sidebar.newAgent}{/if}
  </button>
</TitleBar>

{#if cards.length + races.length + teams.length === 0 && !isLoading}
  <Placeholder title={t.board.emptyTitle} text={t.board.emptyText} />
{:else}
  <BoardGrid>
    {#snippet above()}
      {#each teams as { app, team, folder } (`${app.id} ${team.id}`)}
        <MachineScope {app}>
          <TeamPanel {team} {folder} overview={app.navigator.overview} />
        </MachineScope>
      {/each}
    {/snippet}
    {#snippet columns(openDialog)}
      {#each COLUMNS as column (column)}
        <BoardColumn
          {openDialog}
          {column}
          {isLoading}
          cards={cards.filter((card) => card.column === column)}
          showsProject={!only && places.length > 1}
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
    {/snippet}
  </BoardGrid>
{/if}

<style>
  .action {
    flex: none;
    padding-inline: 7px;
    border-color: var(--strong-line);
    color: var(--text);
  }
</style>

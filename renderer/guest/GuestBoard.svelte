<script lang="ts">
  import type { Project } from '../backend/contract';
  import { COLUMNS } from '../board/board.svelte';
  import BoardColumn from '../board/BoardColumn.svelte';
  import BoardGrid from '../board/BoardGrid.svelte';
  import { t } from '../locale';
  import TeamPanel from '../teams/TeamPanel.svelte';
  import { teamsOf } from '../teams/teams';
  import Placeholder from '../ui/Placeholder.svelte';
  import GuestBar from './GuestBar.svelte';
  import type { Visit } from './visit.svelte';

  const { visit, project }: { visit: Visit; project: Project | undefined } = $props();
  const cards = $derived(visit.board.cards.map((card) => ({ ...card, app: visit })));
</script>

<GuestBar><h1 class="clip">{project?.name ?? t.name}</h1></GuestBar>
{#if !project || (cards.length === 0 && !visit.board.isLoading)}
  <Placeholder title={t.board.title} text={t.guest.noAgents} />
{:else}
  <BoardGrid>
    {#snippet above()}
      {#each teamsOf(visit.backend, project.folder) as team (team.id)}
        <TeamPanel {team} folder={project.folder} overview={visit.overview} />
      {/each}
    {/snippet}
    {#snippet columns(openDialog)}
      {#each COLUMNS as column (column)}
        <BoardColumn
          {openDialog}
          {column}
          cards={cards.filter((card) => card.column === column)}
          races={[]}
          showsProject={false}
          isLoading={visit.board.isLoading}
        />
      {/each}
    {/snippet}
  </BoardGrid>
{/if}

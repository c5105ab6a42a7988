<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import GitMerge from '@lucide/svelte/icons/git-merge';
  import Hand from '@lucide/svelte/icons/hand';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import type { Snippet } from 'svelte';
  import MachineScope, { type MachineServices } from '../app/MachineScope.svelte';
  import type { Column } from '../backend/contract';
  import { t } from '../locale';
  import RaceCard from '../race/RaceCard.svelte';
  import AgentCard from './AgentCard.svelte';
  import type { Card, RaceOnBoard } from './board.svelte';
  import type { Opened } from './CardDialog.svelte';

  interface Props {
    column: Column;
    cards: (Card & { app: MachineServices })[];
    races: (RaceOnBoard & { app: MachineServices })[];
    showsProject: boolean;
    isLoading: boolean;
    action?: Snippet;
    openDialog: (opened: Opened) => void;
  }

  const AT_A_TIME = 12;
  const LOOKS = {
    needs_you: { Icon: Hand, colour: 'needs-you' },
    working: { Icon: LoaderCircle, colour: 'working' },
    ready: { Icon: CircleCheck, colour: 'accent' },
    landed: { Icon: GitMerge, colour: 'dim' },
  };
  const { column, cards, races, showsProject, isLoading, action, openDialog }: Props = $props();
  const { Icon, colour } = $derived(LOOKS[column]);
  let most = $state(AT_A_TIME);
  // An agent that waits for an answer is never behind "Show more".
  const shown = $derived(
    cards.filter(({ session }, index) => index < most || session.approval || session.question),
  );
</script>

<section aria-label={t.board.columns[column]}>
  <header class="row">
    <Icon size={14} color="var(--{colour})" />
    <h2 class="clip">{t.board.columns[column]}</h2>
    <span class="dim grow">{isLoading ? '' : cards.length + races.length}</span>
    {@render action?.()}
  </header>
  {#each races as { app, race, project } (`${app.id} ${race.id}`)}
    <MachineScope {app}>
      <RaceCard
        {race}
        oncompare={() => openDialog({ app, folder: project.folder, raceId: race.id })}
      />
    </MachineScope>
  {/each}
  {#each shown as card (`${card.app.id} ${card.session.id}`)}
    {const { app, session, project } = $derived(card)}
    <MachineScope {app}>
      <AgentCard
        {card}
        {showsProject}
        openDialog={(dialog) => openDialog({ app, folder: project.folder, session, dialog })}
      />
    </MachineScope>
  {/each}
  {#if cards.length + races.length === 0}<p class="dim">
      {isLoading ? t.common.loading : t.board.nobody[column]}
    </p>{/if}
  {#if cards.length > shown.length}
    <button class="dim" onclick={() => (most += AT_A_TIME)}>
      {t.sidebar.more(Math.min(AT_A_TIME, cards.length - shown.length))}
    </button>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 10px;
  }
  header {
    gap: 6px;
    height: 24px;
  }
  /* The words of the heading come before its icon. */
  @container (820px <= width < 940px) {
    header > :global(svg) {
      display: none;
    }
  }
  header span {
    min-width: fit-content;
  }
  p {
    padding: 12px;
    border: 1px dashed var(--line);
    border-radius: 8px;
    font-size: 12px;
  }
  p,
  button {
    text-align: center;
  }
</style>

<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { TeamView } from '../backend/contract';
  import { t } from '../locale';
  import type { Overview } from '../projects/overview.svelte';
  import MachineLabel from '../ui/MachineLabel.svelte';
  import { useServices } from '../ui/services';
  import DeleteTeamDialog from './DeleteTeamDialog.svelte';
  import MailList from './MailList.svelte';
  import MemberList from './MemberList.svelte';
  import TaskList from './TaskList.svelte';

  const { team, folder, overview }: { team: TeamView; folder: string; overview: Overview } =
    $props();
  const { backend, toasts } = useServices();
  let isOpen = $state(true);
  let isDeleting = $state(false);
  const active = $derived(team.members.filter(({ left }) => !left));
  const done = $derived(team.tasks.filter(({ status }) => status === 'completed').length);
  const statuses = $derived(
    [team.leadId, ...active.map(({ sessionId }) => sessionId)].map(
      (id) => overview.session(id)?.status,
    ),
  );
  const isHalted = $derived(team.isPaused || statuses.includes('interrupted'));
  // After a stop, a failure or a crash, mail can wait with nobody awake to pass it on.
  const isStalled = $derived(
    !statuses.some((status) => /^(working|approval|elsewhere)$/.test(status ?? '')) &&
      team.mail.some(({ unreadBy }) => unreadBy.length > 0),
  );
  const Chevron = $derived(isOpen ? ChevronDown : ChevronRight);
  const resume = () =>
    backend.call('team/resume', { folder, team: team.name }).catch(toasts.report);
</script>

<section class="team" aria-label={t.teams.title(team.name)}>
  <header class="row">
    <h3>
      <button class="row" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
        <Chevron size={14} />{t.teams.title(team.name)}
      </button>
    </h3>
    <MachineLabel />
    <span class="goal grow clip dim" title={team.goal}>{team.goal}</span>
    {#if isStalled && !isHalted && backend.may('team/resume')}
      <button class="pill" title={t.teams.stalled} onclick={resume}>{t.teams.resume}</button>
    {/if}
    <span class="summary dim clip">{t.teams.summary(active.length, done, team.tasks.length)}</span>
    {#if backend.may('team/delete')}<button
        class="icon-button"
        aria-label={t.teams.delete(team.name)}
        title={t.teams.delete(team.name)}
        onclick={() => (isDeleting = true)}
      >
        <Trash size={14} />
      </button>{/if}
  </header>
  {#if isHalted}
    <p class="row halted">
      <span class="grow">{team.isPaused ? t.teams.paused : t.teams.interrupted}</span>
      {#if backend.may('team/resume')}<button class="button primary" onclick={resume}>
          {t.teams.resume}
        </button>{/if}
    </p>
  {/if}
  {#if isOpen}
    <div class="parts">
      <div>
        <h4>{t.teams.members}</h4>
        <MemberList {team} {folder} {overview} />
      </div>
      <div>
        <h4>{t.teams.tasks}</h4>
        <TaskList tasks={team.tasks} />
      </div>
      <div>
        <h4>{t.teams.mail}</h4>
        <MailList {team} />
      </div>
    </div>
  {/if}
</section>

{#if isDeleting}
  <DeleteTeamDialog {folder} team={team.name} onclose={() => (isDeleting = false)} />
{/if}

<style>
  .team {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    margin: 14px 16px 0;
    padding: 8px 13px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  .halted {
    color: var(--needs-you);
  }
  .parts {
    display: grid;
    grid-template-columns: minmax(0, 4fr) minmax(0, 4fr) minmax(0, 5fr);
    gap: 12px 24px;
    padding-bottom: 4px;
  }
  @container (width < 720px) {
    .parts {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  @container (width < 480px) {
    header {
      flex-wrap: wrap;
    }

    .goal {
      flex-basis: 0;
      visibility: hidden;
    }

    .summary {
      order: 1;
      width: 100%;
    }
  }
  h4 {
    margin: 0 0 4px;
    color: var(--dim);
    font-size: 12px;
    font-weight: 500;
  }
  .parts :global(ul) {
    max-height: 190px;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }
  .parts :global(:is(summary, li.row)) {
    min-height: 26px;
  }
  .parts :global(summary) {
    cursor: pointer;
  }
  .parts :global(details p) {
    margin: 0 0 6px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>

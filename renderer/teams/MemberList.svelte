<script lang="ts">
  import UserX from '@lucide/svelte/icons/user-x';
  import type { AgentSummary, TeamMemberView, TeamView } from '../backend/contract';
  import { useAgents } from '../board/context';
  import { stepOf } from '../board/step';
  import { t } from '../locale';
  import { isBusy, type Overview } from '../projects/overview.svelte';
  import StatusIcon from '../projects/StatusIcon.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { useServices } from '../ui/services';

  const { team, folder, overview }: { team: TeamView; folder: string; overview: Overview } =
    $props();
  const { backend, toasts } = useServices();
  const agents = useAgents();
  let leaving = $state<string>();
  const everyone: TeamMemberView[] = $derived([
    { name: t.teams.lead, sessionId: team.leadId, role: null, left: null, hasPlan: false },
    ...team.members,
  ]);

  function stateOf({ left, hasPlan }: TeamMemberView, session: AgentSummary | undefined) {
    if (left) return t.teams.left[left];
    if (!session) return t.teams.gone;
    if (hasPlan && !isBusy(session)) return t.teams.hasPlan;
    return /^(done|idle|stopped)$/.test(session.standing.state) ? t.teams.asleep : stepOf(session);
  }

  function kill(member: string) {
    backend.call('team/kill', { folder, team: team.name, member }).catch(toasts.report);
    leaving = undefined;
  }
</script>

<ul aria-label={t.teams.members}>
  {#each everyone as member (member.sessionId)}
    {const session = $derived(overview.session(member.sessionId))}
    <li class="row">
      <StatusIcon status={member.left || !session ? 'idle' : session.standing.state} />
      <button
        class="clip name"
        title={member.role}
        disabled={!session}
        onclick={() => agents.open(member.sessionId)}
      >
        {member.name}
      </button>
      <span class="grow dim state">{stateOf(member, session)}</span>
      {#if member.sessionId !== team.leadId && !member.left && backend.may('team/kill')}
        <button
          class="icon-button"
          aria-label={t.teams.kill(member.name)}
          title={t.teams.kill(member.name)}
          onclick={() => (leaving = member.name)}
        >
          <UserX size={14} />
        </button>
      {/if}
    </li>
  {/each}
</ul>

{#if leaving}
  {const member = $derived(leaving)}
  <Dialog title={t.teams.kill(member)} onclose={() => (leaving = undefined)}>
    <p>{t.teams.killText}</p>
    <div class="row actions">
      <button class="button" onclick={() => (leaving = undefined)}>{t.common.cancel}</button>
      <button class="button primary" onclick={() => kill(member)}>{t.teams.killConfirm}</button>
    </div>
  </Dialog>
{/if}

<style>
  .name {
    flex: none;
    max-width: 50%;
  }
  .name:enabled:hover {
    text-decoration: underline;
  }
  .state {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .actions {
    justify-content: end;
    margin-top: 16px;
  }
</style>

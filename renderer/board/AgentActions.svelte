<!-- The one action that comes next, and the rest in a menu. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import GitPullRequestArrow from '@lucide/svelte/icons/git-pull-request-arrow';
  import { t } from '../locale';
  import Menu from '../ui/Menu.svelte';
  import { useServices } from '../ui/services';
  import { turnActions, workActions, type Action, type Subject } from './actions';
  import { useAgents } from './context';

  const { onCard = false, ...subject }: Subject & { onCard?: boolean } = $props();
  const { agent, worktree } = $derived(subject);
  const services = useServices();
  const agents = useAgents();
  const { toasts } = services;
  const actions = $derived([
    ...(onCard ? turnActions(services, agents, subject) : []),
    ...workActions(services, subject),
  ]);
  // A guest can seldom do what comes next, and can always look.
  const main = $derived(
    actions.find(({ id }) => id && id === agent.standing.next) ??
      (services.backend.guest ? actions.find(({ id }) => id === 'review') : undefined),
  );
  const others = $derived(actions.filter((each) => each !== main));
  const isPressing = $derived(agent.standing.column === 'needs_you' && !services.backend.guest);
  // The title bar has the session's own menu too.
  const icon = $derived(onCard ? undefined : main ? ChevronDown : GitPullRequestArrow);
  /** The standing in which the main action was taken. It may go on for minutes, and others follow. */
  let takenIn = $state.raw<string>();

  async function take({ run }: Action) {
    takenIn = agent.standing.state;
    await Promise.resolve().then(run).catch(toasts.report);
    takenIn = undefined;
  }
</script>

{#if main}
  <button
    class={['button', { primary: main.id !== 'review' || isPressing }]}
    title={main.id === 'land' && worktree ? t.landing.landHint(worktree.base) : undefined}
    disabled={takenIn === agent.standing.state}
    onclick={() => take(main)}
  >
    {main.label}
  </button>
{/if}
{#if others.length > 0}<Menu label={t.board.more} items={others} {icon} />{/if}

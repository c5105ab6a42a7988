<!-- The one action that comes next, and the rest in a menu. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import GitPullRequestArrow from '@lucide/svelte/icons/git-pull-request-arrow';
  import { checkOf } from '../checks/checks';
  import CheckDialog from '../checks/CheckDialog.svelte';
  import CommitDialog from '../landing/CommitDialog.svelte';
  import LandDialog from '../landing/LandDialog.svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import Menu from '../ui/Menu.svelte';
  import { useServices } from '../ui/services';
  import { turnActions, workActions, type Action, type Subject, type WorkDialog } from './actions';
  import { useAgents } from './context';

  interface Props extends Omit<Subject, 'openDialog'> {
    onCard?: boolean;
    dialog?: WorkDialog;
  }

  let { agent, folder, worktree, onCard = false, dialog = $bindable() }: Props = $props();
  const services = useServices();
  const agents = useAgents();
  const { backend, toasts } = services;
  const subject = $derived({
    agent,
    folder,
    worktree,
    openDialog: (it: WorkDialog) => (dialog = it),
  });
  const actions = $derived([
    ...(onCard ? turnActions(services, agents, subject) : []),
    ...workActions(services, subject),
  ]);
  const main = $derived(actions.find(({ id }) => id && id === agent.standing.next));
  const others = $derived(actions.filter((each) => each !== main));
  // The title bar has the session's own menu too.
  const icon = $derived(onCard ? undefined : main ? ChevronDown : GitPullRequestArrow);
  /** The standing in which the main action was taken. It may go on for minutes, and others follow. */
  let takenIn = $state.raw<string>();
  const onclose = () => (dialog = undefined);

  async function take({ run }: Action) {
    takenIn = agent.standing.state;
    await Promise.resolve().then(run).catch(toasts.report);
    takenIn = undefined;
  }

  function revert(name: string) {
    onclose();
    backend.call('landing/revert', { folder, name }).catch(toasts.report);
  }
</script>

{#if main}
  <button
    class={['button', { primary: main.id !== 'review' || agent.standing.column === 'needs_you' }]}
    title={main.id === 'land' && worktree ? t.landing.landHint(worktree.base) : undefined}
    disabled={takenIn === agent.standing.state}
    onclick={() => take(main)}
  >
    {main.label}
  </button>
{/if}
{#if others.length > 0}<Menu label={t.board.more} items={others} {icon} />{/if}

{#if worktree && dialog}
  {const { name, base } = $derived(worktree)}
  {const check = $derived(checkOf(backend, folder, name))}
  {#if dialog === 'commit'}
    <CommitDialog target={{ folder, name }} {onclose} />
  {:else if dialog === 'revert'}
    <Dialog title={t.landing.revertTitle} {onclose}>
      <p>{t.landing.revertText(base)}</p>
      <button class="button primary confirm" onclick={() => revert(name)}>
        {t.landing.revert}
      </button>
    </Dialog>
  {:else if dialog !== 'check'}
    <LandDialog {folder} {worktree} action={dialog} {onclose} />
  {:else if check}
    <CheckDialog
      {folder}
      {check}
      {onclose}
      onrun={() => backend.call('check/run', { folder, name }).catch(toasts.report)}
    />
  {/if}
{/if}

<style>
  .confirm {
    margin-top: 14px;
  }
</style>

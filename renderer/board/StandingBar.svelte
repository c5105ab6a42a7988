<!-- For a title bar: how the agent stands, why, and what can be done with its work. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { t } from '../locale';
  import StatusIcon from '../projects/StatusIcon.svelte';
  import Popover from '../ui/Popover.svelte';
  import type { Subject, WorkDialog } from './actions';
  import AgentActions from './AgentActions.svelte';
  import { isAboutCheck, isAboutLanding } from './step';
  import WorkDetails from './WorkDetails.svelte';
  import WorkDialogs from './WorkDialogs.svelte';

  interface Props extends Omit<Subject, 'openDialog'> {
    /** Stands between the badge and the actions. */
    children?: Snippet;
  }

  const { agent, folder, worktree, children }: Props = $props();
  const { state: standing, label, column } = $derived(agent.standing);
  const look = $derived(['pill', { waiting: column === 'needs_you' }]);
  let showsDetails = $state(false);
  let before = untrack(() => standing);
  let dialog = $state<WorkDialog>();

  // A landing that fails before the user's eyes opens its details, until it is dealt with.
  $effect(() => {
    showsDetails = standing === 'not_landed' && before !== 'not_landed' && before !== 'loading';
    before = standing;
  });
</script>

{#snippet badge()}<StatusIcon status={standing} />{label}{/snippet}

{#if isAboutLanding(standing)}
  <Popover
    label={t.landing.details}
    width={480}
    align="start"
    takesFocus={standing !== 'not_landed'}
    bind:open={showsDetails}
  >
    {#snippet button(props)}<button {...props} class={look}>{@render badge()}</button>{/snippet}
    <div class="details">
      <h3>{label}</h3>
      <WorkDetails {agent} {folder} {worktree} />
    </div>
  </Popover>
{:else if isAboutCheck(standing)}
  <button class={look} aria-haspopup="dialog" onclick={() => (dialog = 'check')}>
    {@render badge()}
  </button>
{:else if standing !== 'idle'}
  <span class={look}>{@render badge()}</span>
{/if}
<div class="beside row">{@render children?.()}</div>
<div class="actions row">
  <AgentActions {agent} {folder} {worktree} openDialog={(it) => (dialog = it)} />
</div>
{#if worktree && dialog}
  <WorkDialogs {dialog} {folder} {worktree} onclose={() => (dialog = undefined)} />
{/if}

<style>
  .pill {
    flex: none;
    gap: 6px;
    padding-block: 2px;
    padding-left: 6px;
    color: var(--text);
  }
  .waiting {
    border-color: var(--needs-you);
    color: var(--needs-you);
  }
  /* The button and its menu go to the next line together. */
  .actions {
    flex: none;
    margin-inline-start: auto;
    padding-block: 4px;
  }
  .beside:not(:has(:global(*))) {
    display: none;
  }
  .details {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 8px 10px;
  }
</style>

<!-- The goal and the checklist, which stay in view while the conversation scrolls. -->
<script lang="ts" module>
  import { Stored } from '../ui/stored.svelte';

  const unfolded = new Stored('checklist.unfolded', true);
</script>

<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import Target from '@lucide/svelte/icons/target';
  import X from '@lucide/svelte/icons/x';
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { reachable } from '../ui/reachable';
  import { useServices } from '../ui/services';
  import Checklist from './Checklist.svelte';
  import Progress from './Progress.svelte';

  const { current }: { current: SessionState } = $props();
  const { backend, toasts } = useServices();
  const { goal, checklist } = $derived(current);
  const done = $derived(checklist.filter(({ status }) => status === 'completed').length);
  const step = $derived(checklist.find(({ status }) => status === 'in_progress')?.content ?? null);
  const isFinished = $derived(done === checklist.length);
  /** A finished list gets out of the way, whatever is preferred for open ones. */
  let showsFinished = $state(false);
  const isOpen = $derived(isFinished ? showsFinished : unfolded.value);
  const Chevron = $derived(isOpen ? ChevronDown : ChevronRight);

  function toggle() {
    if (isFinished) showsFinished = !showsFinished;
    else unfolded.value = !unfolded.value;
  }

  function keepStepInView(list: HTMLElement) {
    const item = step === null ? null : list.querySelector<HTMLElement>('.in_progress');
    if (item) list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
  }

  const run = (text: string) =>
    backend.call('session/send', { sessionId: current.id, text }).catch(toasts.report);
</script>

{#snippet action(Icon: typeof X, label: string, command: string)}
  {#if !backend.guest}<button
      class="icon-button"
      aria-label={label}
      title={label}
      onclick={() => run(command)}
    >
      <Icon size={14} />
    </button>{/if}
{/snippet}

{#if goal || checklist.length > 0}
  <div class="panel">
    {#if goal}
      <section class="row" aria-label={t.checklist.goal}>
        <Target size={14} color="var(--{goal.status === 'active' ? 'accent' : 'dim'})" />
        <h3>{t.checklist.goalStatuses[goal.status]}</h3>
        <p class={['grow clip', { dim: goal.status !== 'active' }]} title={goal.text}>
          {goal.text}
        </p>
        <div class="actions">
          {#if goal.status === 'active'}
            {@render action(Pause, t.checklist.pause, '/goal pause')}
          {:else}
            {@render action(Play, t.checklist.resume, '/goal resume')}
          {/if}
          {#if goal.status !== 'done'}{@render action(Check, t.checklist.finish, '/goal done')}{/if}
          {@render action(X, t.checklist.clearGoal, '/goal clear')}
        </div>
      </section>
    {/if}
    {#if checklist.length > 0}
      <section aria-label={t.checklist.title}>
        <div class="row">
          <button class="row grow" aria-expanded={isOpen} onclick={toggle}>
            <Chevron size={14} color="var(--dim)" />
            <strong>{t.checklist.title}</strong>
            <Progress {done} total={checklist.length} current={isOpen ? null : step} />
          </button>
          {@render action(X, t.checklist.clear, '/todos clear')}
        </div>
        {#if isOpen}
          <div class="list" {@attach reachable} {@attach keepStepInView}>
            <Checklist items={checklist} />
          </div>
        {/if}
      </section>
    {/if}
  </div>
{/if}

<style>
  .panel {
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
  }
  section {
    padding: 3px 6px 3px 12px;
  }
  section + section {
    border-top: 1px solid var(--line);
  }
  h3,
  strong {
    flex: none;
    font-weight: 600;
  }
  .actions {
    display: flex;
  }
  .list {
    position: relative;
    max-height: min(22vh, 160px);
    margin: 1px 0 6px;
    overflow-y: auto;
  }
</style>

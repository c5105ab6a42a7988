<script lang="ts">
  import type { Race } from '../backend/contract';
  import { useAgents } from '../board/context';
  import { t } from '../locale';
  import StatusIcon from '../projects/StatusIcon.svelte';
  import Counts from '../ui/Counts.svelte';
  import MachineLabel from '../ui/MachineLabel.svelte';
  import { lookOf, titleOf } from './races';

  const { race, oncompare }: { race: Race; oncompare: () => void } = $props();
  const agents = useAgents();
  const title = $derived(titleOf(race));
</script>

<article aria-label={title}>
  <h3 class="clip">{title}</h3>
  <p class="row">
    <span class="mono dim grow">{t.race.of(race.attempts.length)}</span><MachineLabel />
  </p>
  <div>
    {#each race.attempts as attempt (attempt.name)}
      {const { state, text } = $derived(lookOf(attempt, agents.board.overview))}
      <button class="attempt" title={attempt.name} onclick={() => agents.open(attempt.sessionId)}>
        <StatusIcon status={state} />
        <span class="clip">{attempt.model}</span>
        <Counts added={attempt.added} removed={attempt.removed} />
        <span class="detail dim clip">
          {[text, ...attempt.flags.map((flag) => t.race.flags[flag])].join(' · ')}
        </span>
      </button>
    {/each}
  </div>
  <div>
    <button class={['button', { primary: race.finished }]} onclick={oncompare}>
      {t.race.compare}
    </button>
  </div>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 12px 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  .attempt {
    display: grid;
    grid-template-columns: 14px minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 8px;
    width: calc(100% + 12px);
    margin: 0 -6px;
    padding: 3px 6px;
  }
  .attempt:hover {
    background: var(--hover);
  }
  .detail {
    grid-column: 2 / 4;
    font-size: 12px;
  }
</style>

<!-- The attempts of a race side by side, best first. -->
<script lang="ts">
  import type { Race } from '../backend/contract';
  import { useAgents } from '../board/context';
  import { t } from '../locale';
  import StatusIcon from '../projects/StatusIcon.svelte';
  import Counts from '../ui/Counts.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { live } from '../ui/live.svelte';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import AttemptDiff from './AttemptDiff.svelte';
  import { lookOf, titleOf } from './races';

  interface Props {
    folder: string;
    race: Race;

    onclose: () => void;
  }

  const { folder, race, onclose }: Props = $props();
  const agents = useAgents();
  const { backend } = useServices();
  const UNFOLDED_FILES = 5;
  const MOST_FILES = 200;
  let shown = $state<keyof typeof t.race.views>('changes');
  let busy = $state(false);
  let problem = $state('');

  function filesOf(sessionId: string) {
    const changes = live(backend, 'changes', { sessionId, scope: 'base' })?.changes;
    return changes?.state === 'ready' ? changes.files.slice(0, MOST_FILES) : [];
  }

  async function decide(winner?: string) {
    [busy, problem] = [true, ''];
    await backend
      .call('race/decide', { folder, raceId: race.id, winner })
      .then(onclose, (error: unknown) => (problem = messageOf(error)));
    busy = false;
  }
</script>

<Dialog title={titleOf(race)} {onclose} wide>
  <div class="columns">
    {#each race.attempts as attempt, index (attempt.name)}
      {const { name, model, sessionId, cost, flags } = $derived(attempt)}
      {const look = $derived(lookOf(attempt, agents.board.overview))}
      <section aria-label={name} class={shown}>
        <header>
          <h3 class="clip" title={name}>{index + 1}. {model}</h3>
          <p class="row">
            <StatusIcon status={look.state} /><span class="grow clip">
              {look.text}
            </span>
            <Counts added={attempt.added} removed={attempt.removed} />
            {#if cost !== null}<span class="dim">{t.board.cost(cost)}</span>{/if}
          </p>
          <p class="row flags">
            {#each flags as flag (flag)}<span class="pill">{t.race.flags[flag]}</span>{/each}
          </p>
          {#if attempt.problem}<p class="problem">{attempt.problem}</p>{/if}
          <p class="row">
            <button
              class={['button', { primary: index === 0 }]}
              disabled={busy || look.isAtWork || attempt.files === 0}
              onclick={() => decide(name)}
            >
              {t.race.choose}
            </button>
            <button class="button" onclick={() => agents.open(sessionId)}>{t.race.open}</button>
          </p>
        </header>
        {#if shown === 'pages'}
          {#await import('../preview/AttemptPage.svelte') then { default: AttemptPage }}
            <AttemptPage {folder} {name} {sessionId} />
          {/await}
        {:else}
          {#each filesOf(sessionId) as file, position (file.path)}
            <AttemptDiff {sessionId} {file} unfolded={position < UNFOLDED_FILES} />
          {/each}
        {/if}
      </section>
    {/each}
  </div>
  <footer class="row">
    <Segments label={t.race.compare} options={t.race.views} bind:value={shown} />
    <p class="problem grow" role="alert">{problem}</p>
    <button class="button" disabled={busy} onclick={() => decide()}>{t.race.archiveAll}</button>
  </footer>
</Dialog>

<style>
  .columns {
    display: grid;
    grid-auto-columns: minmax(300px, 1fr);
    grid-auto-flow: column;
    gap: 12px;
    height: 62vh;
    margin-bottom: 12px;
    overflow-x: auto;
  }
  section {
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .pages {
    display: flex;
    flex-direction: column;
  }
  .pages > header {
    border-bottom: 1px solid var(--line);
  }
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 10px;
  }
  .flags {
    height: 22px;
  }
  .pill {
    color: var(--needs-you);
  }
</style>

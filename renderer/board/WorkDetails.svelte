<!-- Why an agent stands as it does: its turn's failure, its set-up's, or its latest landing. -->
<script lang="ts">
  import type { AgentSummary, WorktreeView } from '../backend/contract';
  import { excerptOf } from '../checks/first-error';
  import OutputDialog from '../checks/OutputDialog.svelte';
  import { headlineOf, landingOf, shortId } from '../landing/landings';
  import { t } from '../locale';
  import { hasMetConflict } from '../review/conflicts';
  import { useServices } from '../ui/services';
  import { isAboutLanding, problemOf } from './step';

  interface Props {
    agent: AgentSummary;
    folder: string;
    worktree: WorktreeView | undefined;
    /** A card has the forecast beside this, which names a conflict's files. */
    onCard?: boolean;
  }

  const MOST_FILES = 8;
  const SHOWN_LINES = 4;
  const { agent, folder, worktree, onCard = false }: Props = $props();
  const { backend } = useServices();
  const { state: standing, label } = $derived(agent.standing);
  const landing = $derived(
    worktree && isAboutLanding(standing) ? landingOf(backend, folder, worktree) : undefined,
  );
  const isForecast = $derived(onCard && !!worktree && hasMetConflict(backend, folder, worktree));
  const output = $derived(standing === 'set_up_failed' ? worktree?.problem : landing?.output);
  const problem = $derived(landing ? landing.problem : problemOf(agent));
  const files = $derived(landing?.pullRequest?.failing ?? landing?.files ?? []);
  let showsOutput = $state(false);
</script>

{#if landing && standing !== 'not_landed'}
  {const isOnBase = $derived(/^(landed|reverted)$/.test(landing.state))}
  {#if !isOnBase}<p class="dim">{headlineOf(landing)}</p>{/if}
  {#if isOnBase || landing.state === 'pushed'}
    {const unchecked = $derived(
      landing.action === 'push' ? t.landing.pushedUnchecked : t.landing.unchecked,
    )}
    <p class="dim small" title={landing.check}>
      {#if isOnBase}<code>{shortId(landing.commit)}</code> ·{/if}
      {landing.check ? t.landing.checked : unchecked}
    </p>
  {/if}
{:else if landing?.round}
  <p class="dim">{t.landing.round(landing.round)}</p>
{/if}
{#if !isForecast}
  {#if problem}<p class={['dim reason', { brief: onCard }]} title={problem}>{problem}</p>{/if}
  {#if files.length > 0}
    <ul class="mono">
      {#each files.slice(0, MOST_FILES) as file, index (index)}<li>{file}</li>{/each}
      {#if files.length > MOST_FILES}
        <li class="dim">{t.landing.moreFiles(files.length - MOST_FILES)}</li>
      {/if}
    </ul>
  {/if}
{/if}
{#if output}
  <button
    class="output"
    title={t.landing.output}
    aria-haspopup="dialog"
    onclick={() => (showsOutput = true)}
  >
    {#each excerptOf(output, SHOWN_LINES) as line, index (index)}<code class="clip">
        {line}
      </code>{/each}
  </button>
  {#if showsOutput}<OutputDialog
      title={label}
      {output}
      onclose={() => (showsOutput = false)}
    />{/if}
{/if}
{#if landing?.pullRequest}
  <a href={landing.pullRequest.url} target="_blank" rel="noreferrer">{t.landing.openPullRequest}</a>
{/if}

<style>
  .small,
  .reason {
    font-size: 12px;
  }
  .reason {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .brief {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
    overflow-wrap: anywhere;
  }
  .output,
  a {
    position: relative;
  }
  .output {
    display: grid;
    padding: 6px 9px;
    background: var(--sidebar);
  }
  .output:hover {
    background: var(--hover);
  }
</style>

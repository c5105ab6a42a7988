<!-- The jobs' tabs wrap, since a running job must not be out of sight. -->
<script lang="ts">
  import ListX from '@lucide/svelte/icons/list-x';
  import X from '@lucide/svelte/icons/x';
  import type { Job } from '../backend/contract';
  import { t } from '../locale';
  import UnconfinedMark from '../protection/UnconfinedMark.svelte';
  import { useServices } from '../ui/services';
  import JobMark from './JobMark.svelte';
  import { standingOf } from './standing';

  interface Props {
    sessionId: string;
    jobs: Job[];
    shownId: number | undefined;
    onchoose: (id: number) => void;
  }

  const { sessionId, jobs, shownId, onchoose }: Props = $props();
  const { backend, toasts } = useServices();
  const ended = $derived(jobs.filter((job) => job.end).reverse());
  const inOrder = $derived([...jobs.filter((job) => !job.end), ...ended]);

  function dismiss({ id }: Job) {
    backend.call('job/dismiss', { sessionId, jobId: id }).catch(toasts.report);
  }
</script>

<div class="jobs row" role="group" aria-label={t.jobs.title}>
  {#each inOrder as job (job.id)}
    {const label = $derived(`${t.jobs.tab(job.id, job.command)} (${standingOf(job).text})`)}
    <div class={['pill', { shown: job.id === shownId }]}>
      <button
        class="row"
        aria-current={job.id === shownId}
        aria-label={label}
        title={label}
        onclick={() => onchoose(job.id)}
      >
        <JobMark {job} />
        <span class="dim">{job.id}</span>
        <span class="clip">{job.command}</span>
        {#if job.sandbox === 'outside'}<UnconfinedMark sandbox="outside" brief />{/if}
      </button>
      {#if job.end}
        <button class="icon-button" aria-label={t.jobs.close(job.id)} onclick={() => dismiss(job)}>
          <X size={12} />
        </button>
      {/if}
    </div>
  {/each}
  {#if ended.length > 1}
    <button
      class="icon-button"
      aria-label={t.jobs.closeEnded}
      title={t.jobs.closeEnded}
      onclick={() => ended.forEach(dismiss)}
    >
      <ListX size={14} />
    </button>
  {/if}
</div>

<style>
  .jobs {
    flex: 1 1 150px;
    flex-wrap: wrap;
    gap: 4px;
    max-height: 88px;
    padding: 3px 6px;
    overflow-y: auto;
  }
  @media (width < 600px) {
    .jobs {
      flex-basis: 100%;
      order: 1;
      padding-inline: 0;
    }
  }
  .pill {
    max-width: 138px;
  }
  .pill .row {
    gap: 4px;
  }
  .pill .icon-button {
    width: 18px;
    height: 18px;
    margin-right: -5px;
  }
  .shown {
    border-color: var(--strong-line);
    background: var(--hover);
    color: var(--text);
  }
</style>

<!-- One background job: how it stands, the way to stop it, and its output as it comes. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { Job, JobOutputEvent } from '../backend/contract';
  import { t } from '../locale';
  import { clock } from '../ui/clock';
  import CopyButton from '../ui/CopyButton.svelte';
  import { duration, revealHidden } from '../ui/format';
  import Placeholder from '../ui/Placeholder.svelte';
  import ServerLink from '../ui/ServerLink.svelte';
  import { useServices } from '../ui/services';
  import JobMark from './JobMark.svelte';
  import { JobOutput } from './output.svelte';
  import { standingOf } from './standing';

  const NEAR_END_PIXELS = 24;

  interface Props {
    sessionId: string;
    job: Job;
    /** Set to ask for the keyboard's focus, and cleared once it has been taken. */
    wantsFocus: boolean;
  }

  let { sessionId, job, wantsFocus = $bindable() }: Props = $props();
  const { backend, toasts } = useServices();
  const output = new JobOutput();
  const now = clock(1000);
  const jobId = $derived(job.id);
  let scroller = $state<HTMLElement>();
  let problem = $state('');
  let isStopping = $state(false);

  const took = $derived.by(() => {
    const milliseconds = Math.max(0, (job.end?.at ?? now()) - job.startedAt);
    const minutes = Math.floor(milliseconds / 60_000);
    if (minutes >= 60) return t.jobs.hours(Math.floor(minutes / 60), minutes % 60);
    return duration(job.end ? milliseconds : milliseconds - (milliseconds % 1000));
  });

  function show(event: JobOutputEvent) {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = scroller ?? {};
    const follows = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
    output.apply(event, { mayJoin: getSelection()?.isCollapsed !== false });
    if (follows) void tick().then(() => scroller?.scrollTo({ top: scroller.scrollHeight }));
  }

  function stop() {
    isStopping = true;
    backend
      .call('job/stop', { sessionId, jobId })
      .catch(toasts.report)
      .finally(() => (isStopping = false));
  }

  $effect(() => backend.subscribe('job', { sessionId, jobId }, show, (text) => (problem = text)));

  $effect(() => {
    if (!scroller || !wantsFocus) return;
    scroller.focus();
    wantsFocus = false;
  });
</script>

<div class="about">
  <div class="row">
    <code class="grow clip" title={job.command}>{revealHidden(job.command)}</code>
    <CopyButton text={output.text} />
    {#if !job.end}
      <button
        class="button"
        aria-label={t.jobs.stopJob(jobId)}
        disabled={isStopping}
        onclick={stop}
      >
        {isStopping ? t.jobs.stopping : t.jobs.stop}
      </button>
    {/if}
  </div>
  <div class="facts row dim">
    <JobMark {job} />
    <span role="status">{standingOf(job).text}</span>
    <!-- When a lost job ended is not known. -->
    {#if job.end?.cause !== 'lost'}<span>{took}</span>{/if}
    {#if job.keep && !job.end}<span class="pill">{t.jobs.kept}</span>{/if}
    {#if job.sandbox !== 'none'}<span class="pill">{t.jobs.sandbox[job.sandbox]}</span>{/if}
    {#each job.forwards ?? [] as { port, outerPort } (port)}
      <ServerLink address={`http://localhost:${outerPort}`} />
      {#if port !== outerPort}<span>{t.jobs.portTaken(port)}</span>{/if}
    {/each}
  </div>
</div>

{#if problem}
  <Placeholder kind="error" title={t.jobs.failed} text={problem} />
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="output"
    role="group"
    aria-label={t.jobs.output(jobId)}
    tabindex="0"
    bind:this={scroller}
  >
    {#if output.isCut}<p class="dim">{t.jobs.cut}</p>{/if}
    {#each output.blocks as { key, text } (key)}<pre>{text}</pre>{/each}
    {#if output.open}<pre>{output.open}</pre>
    {:else if output.isLoaded && output.blocks.length === 0}<p class="dim">{t.jobs.silent}</p>{/if}
    {#if job.end?.remark}<p class="problem">{job.end.remark}</p>{/if}
  </div>
{/if}

<style>
  .about {
    flex: none;
    padding: 6px 8px 7px 12px;
    border-bottom: 1px solid var(--line);
  }
  .facts {
    flex-wrap: wrap;
    gap: 2px 8px;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  .output {
    flex: 1;
    min-height: 0;
    padding: 8px 12px;
    overflow-y: auto;
  }
</style>

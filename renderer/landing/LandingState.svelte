<!-- A worktree's latest landing, and what can be done about it. -->
<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { reachable } from '../ui/reachable';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';
  import { hasFailed, headlineOf, isUnderWay, land, landingOf, needsYou } from './landings';

  interface Props extends WorktreeProps {
    /** Shows the output without a click. */
    expanded?: boolean;
    /** Leaves out why it stopped, which is said nearby. */
    onlyActions?: boolean;
    /** More buttons. */
    children?: Snippet;
  }

  const MOST_FILES = 8;
  const { folder, worktree, expanded = false, onlyActions = false, children }: Props = $props();
  const services = useServices();
  const { backend, toasts } = services;
  const landing = $derived(landingOf(backend, folder, worktree));
  const target = $derived({ folder, name: worktree.name });
  const isStuck = $derived(needsYou(backend, folder, worktree));
  const isForAgent = $derived(
    isStuck &&
      landing?.action !== 'revert' &&
      !landing?.lacksSetUp &&
      /^(conflict|check_failed|hook_failed|pushed)$/.test(landing?.state ?? ''),
  );
  let busy = $state(false);
  let reverting = $state(false);

  async function act(work: Promise<unknown>) {
    busy = true;
    await work.catch(toasts.report);
    busy = false;
  }

  async function leaveMarkers() {
    const { conflicts } = await backend.call('landing/update', { ...target, withMarkers: true });
    if (conflicts.length > 0) toasts.note(t.landing.markersLeft(conflicts));
  }

  function revert() {
    reverting = false;
    backend.call('landing/revert', target).catch(toasts.report);
  }
</script>

<div class="state">
  {#if landing && !onlyActions}
    {const { state, files = [], problem, output, check, round, pullRequest } = $derived(landing)}
    <p class={['row', { stuck: isStuck, good: state === 'landed' }]} role="status">
      {#if isUnderWay(landing)}<LoaderCircle size={13} class="spin" />{/if}
      {headlineOf(landing)}{round && isStuck ? `, ${t.landing.round(round)}` : ''}
    </p>
    {#if /^(landed|reverted|pushed)$/.test(state)}
      {const unchecked = $derived(
        landing.action === 'push' ? t.landing.pushedUnchecked : t.landing.unchecked,
      )}
      <p class="dim" title={check}>{check ? t.landing.checked : unchecked}</p>
    {/if}
    {#if state !== 'handed_back'}
      {#if problem}<p class="dim reason" {@attach reachable}>{problem}</p>{/if}
      {const named = $derived(pullRequest?.failing ?? files)}
      {#if named.length > 0}
        <ul class="mono">
          {#each named.slice(0, MOST_FILES) as file, index (index)}<li>{file}</li>{/each}
          {#if named.length > MOST_FILES}
            <li class="dim">{t.landing.moreFiles(named.length - MOST_FILES)}</li>
          {/if}
        </ul>
      {/if}
      {#if output}
        <details open={expanded}>
          <summary class="dim">{t.landing.output}</summary>
          <pre
            {@attach reachable}
            {@attach (box) => box.scrollTo(0, box.scrollHeight)}>{output}</pre>
        </details>
      {/if}
    {/if}
    {#if pullRequest}
      <a href={pullRequest.url} target="_blank" rel="noreferrer">{t.landing.openPullRequest}</a>
    {/if}
  {/if}
  <div class="row actions">
    {#if isForAgent}
      <button
        class="button primary"
        disabled={busy}
        onclick={() => act(backend.call('landing/handBack', target))}
      >
        {t.landing.handBack}
      </button>
      {#if expanded && landing?.state === 'conflict'}
        <button class="button" disabled={busy} onclick={() => act(leaveMarkers())}>
          {t.landing.resolveMyself}
        </button>
      {/if}
    {/if}
    {#if hasFailed(landing) && (landing?.action === 'pull_request' || landing?.action === 'push')}
      {const { action, method } = $derived(landing)}
      <button
        class="button"
        onclick={() =>
          land(services, {
            folder,
            names: [worktree.name],
            action: action === 'push' ? action : 'pull_request',
            method,
          })}
      >
        {t.common.tryAgain}
      </button>
    {:else}
      {@render children?.()}
    {/if}
    {#if landing?.revertible && !isUnderWay(landing)}
      <button class="button" onclick={() => (reverting = true)}>{t.landing.revert}</button>
    {/if}
    {#if landing?.pullRequest?.state === 'open'}
      <button
        class="button"
        disabled={busy}
        onclick={() => act(backend.call('landing/refresh', { folder }))}
      >
        {t.landing.refresh}
      </button>
    {/if}
    {#if isUnderWay(landing) || hasFailed(landing)}
      <button class="button" onclick={() => act(backend.call('landing/cancel', target))}>
        {isUnderWay(landing) ? t.common.cancel : t.common.dismiss}
      </button>
    {/if}
  </div>
</div>

{#if reverting}
  <Dialog title={t.landing.revertTitle} onclose={() => (reverting = false)}>
    <p>{t.landing.revertText(worktree.base)}</p>
    <button class="button primary confirm" onclick={revert}>{t.landing.revert}</button>
  </Dialog>
{/if}

<style>
  .state {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    overflow-wrap: anywhere;
  }
  .stuck {
    color: var(--needs-you);
  }
  .good {
    color: var(--accent);
  }
  .reason {
    max-height: 120px;
    overflow: auto;
    white-space: pre-wrap;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  summary {
    cursor: pointer;
  }
  pre {
    max-height: 220px;
    margin-top: 4px;
    padding: 6px 9px;
    overflow: auto;
    border-radius: 6px;
    background: var(--sidebar);
  }
  .actions {
    flex-wrap: wrap;
  }
  .actions:not(:has(button)) {
    display: none;
  }
  .confirm {
    margin-top: 14px;
  }
</style>

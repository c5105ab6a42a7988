<script lang="ts">
  import { onMount } from 'svelte';
  import type { CheckView } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { ago, duration, messageOf } from '../ui/format';

  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';
  import CheckLabel from './CheckLabel.svelte';
  import { stateOf } from './checks';
  import OutputDialog from './OutputDialog.svelte';

  interface Props {
    folder: string;
    check: CheckView;
    onrun: () => void;
    onclose: () => void;
  }

  const KEPT_CHARACTERS = 500_000;
  const { folder, check, onrun, onclose }: Props = $props();
  const { backend, machine } = useServices();
  const shown = $derived(stateOf(check));
  let output = $state('');
  let problem = $state('');
  const kept = $derived(new Typed(`check:${machine?.id ?? ''}:${folder}`, ''));
  let typed = $derived(kept.value);

  const fail = (error: unknown) => (problem = messageOf(error));

  onMount(() => {
    if (!check.command && !backend.guest) {
      backend
        .call('worktree/facts', { folder })
        .then(({ suggested }) => (typed ||= suggested.check ?? ''), fail);
    }
    return backend.subscribe(
      'check/output',
      { folder, name: check.name },
      ({ type, text }) =>
        (output = ((type === 'more' ? output : '') + text).slice(-KEPT_CHARACTERS)),
      fail,
    );
  });

  function save(event: SubmitEvent) {
    event.preventDefault();
    const own = kept;
    backend.call('worktree/saveScripts', { folder, check: typed }).then(() => {
      own.clear();
      onrun();
    }, fail);
  }

  function stop() {
    backend.call('check/cancel', { folder, name: check.name }).catch(fail);
  }
</script>

{#snippet trouble()}
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
{/snippet}

{#if check.command}
  <OutputDialog
    title={t.checks.title}
    label={t.checks.output}
    state={check.state !== 'idle' ? 'running' : check.latest?.passed ? 'passed' : 'failed'}
    {output}
    {onclose}
  >
    <div class="row">
      <code class="grow">{check.command}</code>
      {#if check.state === 'idle' && backend.may('check/run')}
        <button class="button" onclick={onrun}>{t.checks.run}</button>
      {:else if backend.may('check/cancel')}
        <button class="button" onclick={stop}>{t.checks.stop}</button>
      {/if}
    </div>
    <div class="row" role="status">
      {#if shown}<CheckLabel state={shown} />{/if}
      {#if check.latest && check.state === 'idle'}
        {const { durationMs, finishedAt } = $derived(check.latest)}
        <span class="dim">{t.checks.took(duration(durationMs), ago(finishedAt, Date.now()))}</span>
      {/if}
    </div>
    {#if shown === 'unprepared'}<p>{check.latest?.problem}</p>{/if}
    {@render trouble()}
  </OutputDialog>
{:else}
  <Dialog title={t.checks.unset} {onclose}>
    <div class="content">
      {#if !backend.guest}
        <p class="dim">{t.checks.unsetText}</p>
        <form class="row" onsubmit={save}>
          <input
            class="field mono grow"
            aria-label={t.checks.command}
            bind:value={() => typed, (text) => (kept.value = typed = text)}
          />
          <button class="button primary" disabled={!typed.trim()}>{t.checks.saveAndRun}</button>
        </form>
      {/if}
      {@render trouble()}
    </div>
  </Dialog>
{/if}

<style>
  .content {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    white-space: normal;
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import CircleX from '@lucide/svelte/icons/circle-x';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import MessageSquareQuote from '@lucide/svelte/icons/message-square-quote';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { VList } from 'virtua/svelte';
  import type { CommandOutput, Problem } from '../backend/contract';
  import { t } from '../locale';
  import { useFileLinks } from '../ui/file-links';
  import { live } from '../ui/live.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';

  interface Props {
    sessionId: string;
    quote: (heading: string, text: string) => void;
  }

  const { sessionId, quote }: Props = $props();
  const { backend } = useServices();
  const links = useFileLinks();
  const words = t.problems;
  const MOST_QUOTED = 50;
  const LOOKS = {
    error: { Icon: CircleX, colour: 'var(--failed)' },
    warning: { Icon: TriangleAlert, colour: 'var(--needs-you)' },
  };
  const checking = new Submission();
  let outcome = $state<CommandOutput<'problems/check'>>();
  const found = $derived(live(backend, 'problems', { sessionId })?.state);
  const problems = $derived(found?.problems ?? []);
  const servers = $derived(found?.servers ?? []);
  const errors = $derived(problems.filter(({ severity }) => severity === 'error').length);
  const isWorking = $derived(checking.busy || servers.some(({ state }) => state === 'works'));
  const hasLooked = $derived(servers.some(({ state }) => state === 'ready' || state === 'rests'));

  const checkAll = checking.of(async () => {
    outcome = await backend.call('problems/check', { sessionId });
  });

  function quoteAll(quoted: Problem[]) {
    const lineOf = ({ path, line, column, severity, message }: Problem) =>
      `${path}:${line}:${column} ${severity}: ${message}`;
    const some = quoted.slice(0, MOST_QUOTED);
    quote(words.quoted(some.length, quoted.length), some.map(lineOf).join('\n'));
  }
</script>

{#snippet quoteButton(label: string, onclick: () => void)}
  <button class="icon-button" aria-label={label} title={label} {onclick}>
    <MessageSquareQuote size={14} />
  </button>
{/snippet}

<header class="pane-bar row">
  <span class="dim clip" role="status">
    {problems.length > 0 ? words.counts(errors, problems.length - errors) : ''}
  </span>
  <span class="row grow dim">
    {#if isWorking}<LoaderCircle size={14} class="spin" role="img" aria-label={words.busy} />{/if}
  </span>
  <button class="button" disabled={checking.busy} onclick={checkAll}>{words.checkAll}</button>
  {#if problems.length > 0}{@render quoteButton(words.quoteAll, () => quoteAll(problems))}{/if}
</header>

{#if problems.length > 0}
  <VList data={problems} style="flex: 1">
    {#snippet children(problem, index)}
      {const { path, line, column, severity, message, code } = $derived(problem)}
      {const { Icon, colour } = $derived(LOOKS[severity])}
      {#if problems[index - 1]?.path !== path}
        <div class="file row">
          <h3 class="mono clip grow" title={path}>{path}</h3>
          {@render quoteButton(words.quoteFile(path), () =>
            quoteAll(problems.filter((each) => each.path === path)),
          )}
        </div>
      {/if}
      <button class="entry" onclick={() => links?.open({ path, line, column })}>
        <Icon size={14} color={colour} role="img" aria-label={words.severities[severity]} />
        <span class="message grow">{message} <span class="dim">{code}</span></span>
        <span class="dim place">{line}:{column}</span>
      </button>
    {/snippet}
  </VList>
{:else if !found || (isWorking && !hasLooked)}
  <Placeholder kind="loading" title={found ? words.busy : t.common.loading} />
{:else if hasLooked}
  <Placeholder title={words.none} text={outcome ? undefined : words.scope} />
{:else}
  <Placeholder title={words.unchecked} text={outcome ? words.noServer : words.scope} />
{/if}

{#if servers.length > 0 || checking.problem}
  <footer>
    {#if checking.problem}<p class="problem" role="alert">{checking.problem}</p>{/if}
    {#if found?.omitted}<p>{words.omitted(found.omitted)}</p>{/if}
    {#each servers.filter(({ problem }) => problem) as { name, folder, problem } (`${name} ${folder}`)}
      <p class="trouble">{problem}</p>
    {/each}
    <p class="row">
      {#each servers as { name, folder, state } (`${name} ${folder}`)}
        <span>{name}{folder ? ` (${folder})` : ''}: {words.states[state]}</span>
      {/each}
      {#if outcome}<span>{words.checked(outcome.checked, outcome.left)}</span>{/if}
    </p>
  </footer>
{/if}

<style>
  header .button {
    padding: 1px 9px;
    font-size: 12px;
  }
  .file {
    padding: 6px 8px 0 12px;
  }
  h3 {
    font-weight: 600;
  }
  .entry {
    display: flex;
    gap: 8px;
    width: 100%;
    padding: 3px 12px;
    border-radius: 0;
  }
  .entry:hover {
    background: var(--hover);
  }
  .entry :global(svg) {
    margin-top: 3px;
  }
  .message {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .place {
    font-variant-numeric: tabular-nums;
  }
  footer {
    display: grid;
    flex: none;
    gap: 4px;
    padding: 4px 12px;
    border-top: 1px solid var(--line);
    color: var(--dim);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  footer .row {
    flex-wrap: wrap;
    gap: 0 14px;
  }
  .trouble {
    color: var(--needs-you);
  }
</style>

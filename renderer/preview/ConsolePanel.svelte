<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import type { LogEntry } from '../backend/contract';
  import { t } from '../locale';
  import { live } from '../ui/live.svelte';
  import { reachable } from '../ui/reachable';
  import { useServices } from '../ui/services';
  import type { EnginePage } from './page.svelte';

  const { page, quote }: { page: EnginePage; quote?: (heading: string, text: string) => void } =
    $props();
  const { toasts } = useServices();
  const entries = $derived(live(page.backend, 'preview/console', page.at)?.entries ?? []);
  const problems = $derived(
    entries
      .slice(entries.findLastIndex(({ level }) => level === 'load') + 1)
      .filter(({ level }) => level === 'error' || level === 'request'),
  );
  const lineOf = ({ text, source }: LogEntry) => (source ? `${text} (${source})` : text);
  let isAtEnd = true;

  function keepAtEnd(list: HTMLElement) {
    if (entries.length > 0 && isAtEnd) list.scrollTop = list.scrollHeight;
  }
</script>

<div class="panel" role="group" aria-label={t.preview.console(0)}>
  <header class="row">
    <span class="grow dim">{t.preview.console(0)}</span>
    {#if quote && problems.length > 0}
      <button
        class="pill"
        onclick={() =>
          quote(t.preview.errorsAt(page.state?.url ?? ''), problems.map(lineOf).join('\n'))}
      >
        {t.preview.quoteErrors}
      </button>
    {/if}
    <button
      class="icon-button"
      aria-label={t.preview.clear}
      title={t.preview.clear}
      onclick={() => page.backend.call('preview/clear', page.at).catch(toasts.report)}
    >
      <Ban size={13} />
    </button>
  </header>
  <ul
    class="mono"
    onscroll={({ currentTarget: list }) =>
      (isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 8)}
    {@attach keepAtEnd}
    {@attach reachable}
  >
    {#each entries as { number, level, text, source, times } (number)}
      <li class={level}>
        <span class="grow">{level === 'load' ? t.preview.loaded(text) : text}</span>
        {#if times > 1}<span class="dim">×{times}</span>{/if}
        {#if source}<span class="dim clip source" title={source}>
            {source.split('/').at(-1)}
          </span>{/if}
      </li>
    {:else}
      <li class="load">{t.preview.noMessages}</li>
    {/each}
  </ul>
</div>

<style>
  .panel {
    display: flex;
    flex: 0 0 34%;
    flex-direction: column;
    min-height: 0;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  header {
    flex: none;
    gap: 4px;
    padding: 0 6px 0 12px;
  }
  ul {
    flex: 1;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    font-size: 11.5px;
  }
  li {
    display: flex;
    gap: 8px;
    padding: 2px 12px;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .source {
    max-width: 35%;
  }
  .load {
    color: var(--dim);
  }
  .warning {
    color: var(--needs-you);
  }
  .error,
  .request {
    background: var(--removed);
    color: var(--failed);
  }
</style>

<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity';

  /** The tab that was last chosen in each folder: the id of a terminal, or the number of a job. */
  const chosen = new SvelteMap<string, string | number>();
</script>

<script lang="ts">
  import MessageSquareQuote from '@lucide/svelte/icons/message-square-quote';
  import Plus from '@lucide/svelte/icons/plus';
  import Radio from '@lucide/svelte/icons/radio';
  import X from '@lucide/svelte/icons/x';
  import type { TerminalTab } from '../backend/contract';
  import JobTabs from '../jobs/JobTabs.svelte';
  import JobView from '../jobs/JobView.svelte';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import type { FocusWish } from '../ui/keyboard';
  import { live } from '../ui/live.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import TerminalView from './TerminalView.svelte';

  interface Props {
    sessionId: string;
    cwd: string;
    focus: FocusWish;
    quote: (heading: string, text: string) => void;
  }

  const { sessionId, cwd, focus, quote }: Props = $props();
  const { backend, toasts } = useServices();
  let tabs = $state.raw<TerminalTab[]>();
  let view = $state<{ text: () => string | undefined }>();
  let problem = $state('');
  const jobs = $derived(live(backend, 'jobs', { sessionId })?.jobs ?? []);
  const shownJob = $derived(jobs.find(({ id }) => id === chosen.get(cwd)));
  const latest = $derived(tabs?.findLast(({ inBackground }) => !inBackground) ?? tabs?.at(-1));
  const shownId = $derived(
    shownJob ? undefined : (tabs?.find(({ id }) => id === chosen.get(cwd)) ?? latest)?.id,
  );
  const shownTab = $derived(tabs?.find(({ id }) => id === shownId));
  const hasGuests = $derived(Boolean(live(backend, 'sharing', {})?.invitations.length));

  function share({ id: terminalId, isShared }: TerminalTab) {
    backend.call('terminal/share', { terminalId, shared: !isShared }).catch(toasts.report);
  }

  function choose(id: string | number) {
    chosen.set(cwd, id);
    focus.wantsFocus = true;
  }

  function quoteScreen() {
    const text = view?.text();
    if (text) quote(t.terminal.quoted, text);
  }

  function open({ unlessOpen = false } = {}) {
    problem = '';
    backend.call('terminal/open', { sessionId, unlessOpen, columns: 80, rows: 24 }).then(
      ({ id }) => unlessOpen || choose(id),
      (error: unknown) =>
        shownId || shownJob ? toasts.report(error) : (problem = messageOf(error)),
    );
  }

  $effect(() => {
    let first = true;
    const show = (event: { tabs: TerminalTab[] }) => {
      if (first && event.tabs.length === 0) open({ unlessOpen: true });
      else {
        // A tab that someone else opened, such as the dev server's, is what the user wants to see.
        const added = event.tabs.find(({ id }) => !first && !tabs?.some((tab) => tab.id === id));
        if (added && !added.inBackground) chosen.set(cwd, added.id);
        tabs = event.tabs;
      }
      first = false;
    };
    return backend.subscribe('terminals', { sessionId }, show, (text) => (problem = text));
  });
</script>

<header class="pane-bar row">
  <div class="tabs row">
    {#each tabs ?? [] as { id, title, isShared }, index (id)}
      {const name = $derived(
        tabs?.findIndex((tab) => tab.title === title) === index ? title : `${title} ${index + 1}`,
      )}
      <div class={['tab row', { shown: id === shownId }]}>
        {#if isShared}<Radio
            size={13}
            class="shared"
            role="img"
            aria-label={t.share.terminalShared}
          />{/if}
        <button aria-current={id === shownId} onclick={() => choose(id)}>{name}</button>
        <button
          class="icon-button"
          aria-label={t.terminal.close(name)}
          onclick={() => backend.call('terminal/close', { terminalId: id }).catch(toasts.report)}
        >
          <X size={12} />
        </button>
      </div>
    {/each}
  </div>
  <button
    class="icon-button"
    aria-label={t.terminal.open}
    title={t.terminal.open}
    onclick={() => open()}
  >
    <Plus size={14} />
  </button>
  <span class="grow"></span>
  {#if shownTab && (hasGuests || shownTab.isShared)}
    <button
      class="pill"
      aria-label={t.share.terminal}
      title={t.share.terminalHint}
      aria-pressed={shownTab.isShared === true}
      onclick={() => share(shownTab)}
    >
      {shownTab.isShared ? t.share.terminalShared : t.share.title}
    </button>
  {/if}
  {#if shownId}
    <button
      class="icon-button"
      aria-label={t.terminal.quote}
      title={t.terminal.quote}
      onclick={quoteScreen}
    >
      <MessageSquareQuote size={14} />
    </button>
  {/if}
</header>

{#if jobs.length > 0}
  <JobTabs {sessionId} {jobs} shownId={shownJob?.id} onchoose={choose} />
{/if}

{#if shownJob}
  {#key shownJob.id}<JobView {sessionId} job={shownJob} bind:wantsFocus={focus.wantsFocus} />{/key}
{:else if problem}
  <Placeholder kind="error" title={t.terminal.failed} text={problem} />
{:else if shownId}
  {#key shownId}<TerminalView
      bind:this={view}
      terminalId={shownId}
      bind:wantsFocus={focus.wantsFocus}
    />{/key}
{:else if tabs}
  <Placeholder title={t.terminal.none}>
    <button class="button" onclick={() => open()}>{t.terminal.open}</button>
  </Placeholder>
{:else}
  <Placeholder kind="loading" title={t.common.loading} />
{/if}

<style>
  header {
    gap: 0;
  }
  .tabs {
    overflow-x: auto;
  }
  .tab {
    flex: none;
    gap: 0;
    color: var(--dim);
  }
  .pill {
    flex: none;
    margin-right: 4px;
  }
  .pill[aria-pressed='true'] {
    color: var(--accent);
  }
  .tab :global(.shared) {
    margin-right: 5px;
    color: var(--accent);
  }
  .shown {
    color: var(--text);
    font-weight: 600;
  }
  .tab .icon-button {
    width: 22px;
    height: 22px;
  }
</style>

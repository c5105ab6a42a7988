<script lang="ts" module>
  import Columns2 from '@lucide/svelte/icons/columns-2';
  import Rows2 from '@lucide/svelte/icons/rows-2';
  import Search from '@lucide/svelte/icons/search';
  import SquareX from '@lucide/svelte/icons/square-x';
  import { SvelteMap } from 'svelte/reactivity';

  /** What was last chosen in each folder: the id of a terminal, or the number of a job. */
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
  import { groupBy } from '../review/placement';
  import { messageOf } from '../ui/format';
  import type { FocusWish } from '../ui/keyboard';
  import { live } from '../ui/live.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import Splits from './Splits.svelte';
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
  const views = $state<Record<string, TerminalView | null>>({});
  let body = $state<HTMLElement>();
  let problem = $state('');
  const jobs = $derived(live(backend, 'jobs', { sessionId })?.jobs ?? []);
  const shownJob = $derived(jobs.find(({ id }) => id === chosen.get(cwd)));
  const latest = $derived(tabs?.findLast(({ inBackground }) => !inBackground) ?? tabs?.at(-1));
  const shownId = $derived(
    shownJob ? undefined : (tabs?.find(({ id }) => id === chosen.get(cwd)) ?? latest)?.id,
  );
  const shownTab = $derived(tabs?.find(({ id }) => id === shownId));
  const byTab = $derived(groupBy(tabs ?? [], ({ tab }) => tab));
  const inView = $derived(byTab.get(shownTab?.tab ?? '') ?? []);
  const hasGuests = $derived(Boolean(live(backend, 'sharing', {})?.invitations.length));

  function share({ id: terminalId, isShared }: TerminalTab) {
    backend.call('terminal/share', { terminalId, shared: !isShared }).catch(toasts.report);
  }

  function choose(id: string | number) {
    chosen.set(cwd, id);
    focus.wantsFocus = true;
  }

  function quoteScreen() {
    const text = views[shownId ?? '']?.text();
    if (text) quote(t.terminal.quoted, text);
  }

  function close(terminals: TerminalTab[]) {
    for (const { id } of terminals)
      backend.call('terminal/close', { terminalId: id }).catch(toasts.report);
  }

  /** The keyboard stays in the tab, for as long as that has a terminal. */
  function leaveClosed(now: TerminalTab[]) {
    if (!shownTab || now.some(({ id }) => id === shownId)) return;
    const mate = now.findLast(({ tab }) => tab === shownTab.tab);
    if (mate) chosen.set(cwd, mate.id);
    if (mate && body?.contains(document.activeElement)) focus.wantsFocus = true;
  }

  function open({
    unlessOpen = false,
    side,
  }: { unlessOpen?: boolean; side?: 'right' | 'below' } = {}) {
    const split = side && shownId ? { from: shownId, side } : undefined;
    problem = '';
    backend.call('terminal/open', { sessionId, unlessOpen, split, columns: 80, rows: 24 }).then(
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
        leaveClosed(event.tabs);
        tabs = event.tabs;
      }
      first = false;
    };
    return backend.subscribe('terminals', { sessionId }, show, (text) => (problem = text));
  });
</script>

{#snippet tool(label: string, Icon: typeof Plus, onclick: () => void)}
  <button class="icon-button" aria-label={label} title={label} {onclick}><Icon size={14} /></button>
{/snippet}

{#snippet screen({ id }: TerminalTab)}
  <div
    class={['split', { 'in-use': inView.length > 1 && id === shownId }]}
    onfocusin={() => chosen.set(cwd, id)}
  >
    <TerminalView
      bind:this={views[id]}
      terminalId={id}
      bind:wantsFocus={
        () => focus.wantsFocus && id === shownId, (wants) => (focus.wantsFocus = wants)
      }
    />
  </div>
{/snippet}

<header class="pane-bar row">
  <div class="tabs row">
    {const titles = $derived([...byTab.values()].map(([first]) => first?.title ?? ''))}
    {#each byTab as [key, members], index (key)}
      {const title = $derived(titles[index] ?? '')}
      {const name = $derived(titles.indexOf(title) === index ? title : `${title} ${index + 1}`)}
      {const isShown = $derived(key === shownTab?.tab)}
      <div class={['tab row', { shown: isShown }]}>
        {#if members.some(({ isShared }) => isShared)}<Radio
            size={13}
            class="shared"
            role="img"
            aria-label={t.share.terminalShared}
          />{/if}
        <button
          aria-current={isShown}
          onclick={() => choose((isShown ? shownTab : members[0])?.id ?? '')}
        >
          {name}
        </button>
        <button
          class="icon-button"
          aria-label={t.terminal.close(name)}
          onclick={() => close(members)}
        >
          <X size={12} />
        </button>
      </div>
    {/each}
  </div>
  {@render tool(t.terminal.open, Plus, () => open())}
  {#if jobs.length > 0}
    <JobTabs {sessionId} {jobs} shownId={shownJob?.id} onchoose={choose} />
  {/if}
  <span class="gap"></span>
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
  {#if shownTab}
    {#if inView.length > 1}{@render tool(t.terminal.closeSplit, SquareX, () =>
        close([shownTab]),
      )}{/if}
    {@render tool(t.terminal.splitRight, Columns2, () => open({ side: 'right' }))}
    {@render tool(t.terminal.splitDown, Rows2, () => open({ side: 'below' }))}
    {@render tool(t.terminal.find, Search, () => views[shownTab.id]?.find())}
    {@render tool(t.terminal.quote, MessageSquareQuote, quoteScreen)}
  {/if}
</header>

{#if shownJob}
  {#key shownJob.id}<JobView {sessionId} job={shownJob} bind:wantsFocus={focus.wantsFocus} />{/key}
{:else if problem}
  <Placeholder kind="error" title={t.terminal.failed} text={problem} />
{:else if shownTab}
  <div class="split" bind:this={body}>
    <Splits name={shownTab.tab} parts={groupBy(inView, ({ column }) => column)}>
      {#snippet children(column, name)}
        <Splits
          {name}
          parts={new Map(column.map((each) => [each.id, each]))}
          stacked
          children={screen}
        />
      {/snippet}
    </Splits>
  </div>
{:else if tabs}
  <Placeholder title={t.terminal.none}>
    <button class="button" onclick={() => open()}>{t.terminal.open}</button>
  </Placeholder>
{:else}
  <Placeholder kind="loading" title={t.common.loading} />
{/if}

<style>
  header {
    flex-wrap: wrap;
    gap: 0;
    height: auto;
    min-height: 32px;
  }
  /* Many tabs scroll, and do not push the buttons to another row. */
  .tabs {
    flex: 100 1 40px;
    max-width: max-content;
    overflow-x: auto;
  }
  .gap {
    margin-left: auto;
  }
  .split {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .in-use {
    box-shadow: inset 2px 0 var(--accent);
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

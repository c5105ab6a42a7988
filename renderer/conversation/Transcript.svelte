<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import { tick, untrack } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import type { Row, SessionState } from '../backend/contract';
  import FindBar from '../history/FindBar.svelte';
  import { Finder } from '../history/finder.svelte';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import Activity from './Activity.svelte';
  import { Folds } from './folds.svelte';
  import { Follower } from './follower.svelte';
  import type { Item } from './items';
  import ItemView from './ItemView.svelte';
  import { itemsBesidePlan } from './plans.svelte';
  import type { Session } from './session.svelte';

  interface Props {
    session: Session;
    current: SessionState | undefined;
    onanswer: () => void;
  }

  const { session, current, onanswer }: Props = $props();
  const { backend, toasts } = useServices();
  const LOAD_EARLIER_WITHIN = 600;
  /** Less than the whole, so that a few lines stay to read on from. */
  const PAGE_SHARE = 0.85;
  const folds = new Folds();
  const follower = new Follower();
  let scroller = $state<HTMLElement>();
  let list = $state<VirtualizerHandle>();
  let prepending = $state(false);
  let loading: Promise<void> | undefined;
  const finder = new Finder(
    backend,
    untrack(() => session),
    {
      folds,
      follower,
      scroller: () => scroller,
      list: () => list,
      async loadUntil(isEnough) {
        while (loading) await loading;
        await loadEarlier(isEnough);
      },
    },
  );

  function loadEarlier(isEnough?: (page: Row[]) => boolean): Promise<void> {
    return (loading ??= session
      .loadEarlier(() => (prepending = true), isEnough)
      .catch(toasts.report)
      .then(tick)
      .then(() => {
        [prepending, loading] = [false, undefined];
      }));
  }

  function closeFind() {
    session.finding = undefined;
    onanswer();
  }

  function onscroll(offset: number) {
    if (offset < LOAD_EARLIER_WITHIN && !follower.following) void loadEarlier();
  }

  export function toEnd() {
    follower.toEnd();
  }

  export async function toStart() {
    follower.following = false;
    while (loading) await loading;
    await loadEarlier(() => false);
    if (!follower.following) list?.scrollToIndex(0);
  }

  export function turnPage(step: 1 | -1) {
    scroller?.scrollBy({ top: step * scroller.clientHeight * PAGE_SHARE });
  }

  export function toggleFolds() {
    folds.toggleAll();
  }

  export function focusApproval() {
    scroller?.querySelector<HTMLElement>('[role=alertdialog]')?.focus();
  }

  export async function toOwnMessage(step: 1 | -1) {
    if (!list) return;
    const here = list.getScrollOffset();
    const beyond = ({ kind }: { kind: string }, index: number) =>
      kind === 'user' && list !== undefined && (list.getItemOffset(index) - here) * step > 2;
    const index = step > 0 ? session.items.findIndex(beyond) : session.items.findLastIndex(beyond);
    if (index >= 0) {
      follower.following = false;
      list.scrollToIndex(index, { align: 'start' });
    } else if (step > 0) follower.toEnd();
    else await loadEarlier();
  }
</script>

{#if session.finding}<FindBar {finder} request={session.finding} onclose={closeFind} />{/if}
<div class="transcript">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a scroller must be reachable by keyboard) -->
  <div
    bind:this={scroller}
    class="scroller"
    role="log"
    aria-live="off"
    aria-label={t.panes.conversation}
    tabindex="0"
    {@attach follower.attach}
  >
    <div class="column">
      <Virtualizer
        bind:this={list}
        data={itemsBesidePlan(session)}
        getKey={(item) => session.keyOf(item)}
        scrollRef={scroller}
        shift={prepending}
        bufferSize={600}
        {onscroll}
        onresize={() => tick().then(() => follower.keepUp())}
      >
        {#snippet children(item: Item)}
          <div data-item={item.id}><ItemView item={finder.drawable(item)} {session} {folds} /></div>
        {/snippet}
      </Virtualizer>
      {#if current}<Activity {session} {current} {onanswer} />{/if}
    </div>
  </div>
  {#if !follower.following}
    <button class="to-end button" onclick={toEnd}>
      <ArrowDown size={14} />{t.conversation.toEnd}
    </button>
  {/if}
</div>

<style>
  .transcript {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .scroller {
    height: 100%;
    overflow: hidden auto;
    overflow-anchor: none;
  }
  .column {
    max-width: 860px;
    margin: 0 auto;
    padding: 0 20px;
  }
  .to-end {
    position: absolute;
    bottom: 10px;
    left: 50%;
    border-radius: 99px;
    font-size: 12px;
    translate: -50%;
    background: var(--raised);
    box-shadow: var(--shadow);
  }
</style>

<!-- The place over which the desktop lays the page. Nothing can be drawn above that view, so while
     something would be, a picture stands in for it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { PagePlacement } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';

  const props: { pageId: string; isVisible: boolean } = $props();
  const pageId = untrack(() => props.pageId);
  const holder = $props.id();
  const { shell } = useServices();
  const FLOATING = '.floating, .popup, .toast';
  /** The dividers beside a pane reach into it. */
  const EDGE = 6;
  let picture = $state('');
  let placed = 'null';

  function place(bounds: PagePlacement['bounds']) {
    if (JSON.stringify(bounds) === placed) return;
    placed = JSON.stringify(bounds);
    void shell
      .placePage?.({ pageId, holder, bounds })
      .then((taken) => (picture = taken ?? picture));
  }

  function isCovered(box: HTMLElement, { left, top, right, bottom }: DOMRect): boolean {
    const isOver = (other: Element) => {
      const it = other.getBoundingClientRect();
      return it.left < right && it.right > left && it.top < bottom && it.bottom > top;
    };
    // A corner is another's behind a dialog, and where the box is scrolled out of sight.
    const corners = [left + EDGE, right - EDGE].flatMap((x) =>
      [top + EDGE, bottom - EDGE].map((y) => document.elementFromPoint(x, y)),
    );
    return (
      corners.some((each) => !box.contains(each)) ||
      [...document.querySelectorAll(FLOATING)].some(isOver)
    );
  }

  function follow(box: HTMLElement) {
    if (!props.isVisible) return place(null);
    let frame = 0;
    const look = () => {
      frame = 0;
      const bounds = box.getBoundingClientRect();
      place(isCovered(box, bounds) ? null : [bounds.x, bounds.y, bounds.width, bounds.height]);
    };
    const lookSoon = () => void (frame ||= requestAnimationFrame(look));
    const [sizes, changes] = [new ResizeObserver(lookSoon), new MutationObserver(lookSoon)];
    const listening = new AbortController();
    sizes.observe(box);
    changes.observe(document.body, { subtree: true, childList: true, attributes: true });
    for (const name of ['scroll', 'resize', 'animationend', 'transitionend'])
      addEventListener(name, lookSoon, { capture: true, signal: listening.signal });
    return () => {
      cancelAnimationFrame(frame);
      sizes.disconnect();
      changes.disconnect();
      listening.abort();
    };
  }

  $effect(() => () => place(null));
</script>

<div
  role="img"
  aria-label={t.preview.page}
  style:background-image={picture && `url(${picture})`}
  {@attach follow}
></div>

<style>
  div {
    height: 100%;
    background: white 0 0 / 100% auto no-repeat;
  }
</style>

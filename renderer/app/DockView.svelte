<!-- The tabs and the dividers between the panes. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { App } from './app.svelte';
  import type { Area } from './arrangement';
  import { Dock } from './dock';
  import { isSeat } from './layout.svelte';
  import { close, titleOf } from './pane-commands';

  const { app }: { app: App } = $props();
  const { layout, seats } = untrack(() => app);
  let host = $state<HTMLElement>();
  let dock = $state.raw<Dock>();
  let size = $state('');
  /** What the dock shows. Drawing it again would take a tab from under the pointer. */
  let drawn = '';
  const pictureOf = (area: Area | undefined) => JSON.stringify([area, size, layout.isMaximised]);
  const isDocked = $derived(layout.docked !== undefined);

  function measure(element: HTMLElement) {
    const note = () => {
      layout.width = element.clientWidth;
      size = `${element.clientWidth} ${element.clientHeight}`;
    };
    const observer = new ResizeObserver(note);
    observer.observe(element);
    note();
    return () => observer.disconnect();
  }

  $effect(() => {
    if (!host || !isDocked) return;
    const made = new Dock(host, {
      placed: (boxes) => (layout.boxes = { ...layout.boxes, ...boxes }),
      arranged(area) {
        layout.arrange(area);
        drawn = pictureOf(layout.docked);
      },
      dragging: (isDragging) => (layout.isDragging = isDragging),
      chosen(slot) {
        if (isSeat(slot)) seats.activate(slot);
        app.showPane(isSeat(slot) ? 'conversation' : slot);
        if (isSeat(slot)) app.focusConversation();
      },
      closed: (slot) => close(app, slot),
      doubleClicked: (slot) => layout.toggleMaximised(slot),
    });
    [dock, drawn] = [made, ''];
    return () => {
      made.dispose();
      dock = undefined;
    };
  });

  $effect(() => {
    const area = layout.docked;
    if (!dock || !area) return;
    dock.name(area, (slot) => ({
      label: titleOf(app, slot),
      closable: !isSeat(slot) || seats.isPaired,
      className: seats.isPaired && slot === seats.activeSeat ? 'active-seat' : '',
    }));
    const picture = pictureOf(area);
    if (picture !== drawn) untrack(() => dock?.draw(area, { tabsMovable: !layout.isMaximised }));
    drawn = picture;
  });
</script>

<div bind:this={host} class={{ dragging: layout.isDragging }} {@attach measure}></div>

<style>
  div {
    position: absolute;
    z-index: 1;
    grid-area: panes;
    inset: 0;
    overflow: clip;
    pointer-events: none;
  }
  .dragging {
    pointer-events: auto;
  }
</style>

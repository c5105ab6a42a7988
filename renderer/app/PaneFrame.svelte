<!-- A pane, where the dock has made room for it. It is built when first shown, and then lives on behind others. -->
<script lang="ts">
  import Maximize2 from '@lucide/svelte/icons/maximize-2';
  import Minimize2 from '@lucide/svelte/icons/minimize-2';
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import Menu from '../ui/Menu.svelte';
  import type { App } from './app.svelte';
  import { groupsIn, type Slot } from './arrangement';
  import { frameIdOf } from './dock';
  import { isSeat } from './layout.svelte';
  import { paneCommands, titleOf } from './pane-commands';

  interface Props {
    app: App;
    place: Slot;
    background?: string;
    children: Snippet;
  }

  const { app, place, background, children }: Props = $props();
  const { layout, seats } = $derived(app);
  const title = $derived(titleOf(app, place));
  const isInFront = $derived(layout.isInFront(place));
  let wasInFront = $state(false);
  const box = $derived(layout.docked && layout.boxes[place]);
  const items = $derived([
    ...paneCommands(app, place),
    { label: t.keys.reset_layout, run: () => layout.reset() },
  ]);

  $effect(() => {
    if (isInFront) wasInFront = true;
  });

  function use() {
    layout.current = place;
    if (isSeat(place)) seats.activate(place);
  }
</script>

<!-- Out of sight it keeps its size, and with that its scroll positions and its terminals' columns. -->
<div
  id={frameIdOf(place)}
  class="frame"
  role="presentation"
  inert={!isInFront}
  style:inset={box ? `${box.top}px auto auto ${box.left}px` : 0}
  style:width={box && `${box.width}px`}
  style:height={box && `${box.height}px`}
  onpointerdowncapture={use}
  ondragenter={use}
  onfocusin={use}
>
  {#if box && isInFront}
    <div class="buttons">
      {#if groupsIn(layout.open).length > 1}
        {const label = $derived((layout.isMaximised ? t.panes.restore : t.panes.maximise)(title))}
        <button
          class="icon-button"
          aria-label={label}
          title={label}
          onclick={() => layout.toggleMaximised(place)}
        >
          {#if layout.isMaximised}<Minimize2 size={13} />{:else}<Maximize2 size={13} />{/if}
        </button>
      {/if}
      <Menu label={t.panes.arrange(title)} {items} />
    </div>
  {/if}
  <section aria-label={title} style:background>
    {#if isInFront || wasInFront}{@render children()}{/if}
  </section>
</div>

<style>
  .frame {
    position: absolute;
    grid-area: panes;
  }
  [inert] {
    visibility: hidden;
  }
  /* An open dialog goes on taking all keys and clicks. */
  [inert] :global(dialog[open]) {
    visibility: visible;
  }
  .buttons {
    position: absolute;
    z-index: 2;
    right: 6px;
    bottom: 100%;
    display: flex;
    align-items: center;
    height: var(--tab-height);
  }
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: clip;
    isolation: isolate;
  }
</style>

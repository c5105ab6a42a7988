<script lang="ts">
  interface Props {
    label: string;
    /** Whether the panes on its two sides lie above each other. */
    stacked?: boolean;
    /** Gets the splitter's place within its parent, in pixels and as a share of the parent. */
    onmove: (offset: number, share: number) => void;
  }

  const { label, stacked = false, onmove }: Props = $props();
  const KEY_STEP = 24;
  let handle: HTMLElement;
  let percent = $state(50);

  function moveTo({ x, y }: { x: number; y: number }, extra = 0) {
    const parent = handle.parentElement?.getBoundingClientRect();
    if (!parent) return;
    const offset = extra + (stacked ? y - parent.y : x - parent.x);
    const share = offset / (stacked ? parent.height : parent.width);
    percent = Math.round(share * 100);
    onmove(offset, share);
  }

  function onkeydown(event: KeyboardEvent) {
    const keys = stacked ? ['ArrowUp', 'ArrowDown'] : ['ArrowLeft', 'ArrowRight'];
    if (!keys.includes(event.key)) return;
    moveTo(handle.getBoundingClientRect(), event.key === keys[0] ? -KEY_STEP : KEY_STEP);
  }

  function onpointerdown(event: PointerEvent) {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  }
</script>

<!-- A separator that takes focus is a widget, which the checker does not know. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={handle}
  class={{ stacked }}
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation={stacked ? 'horizontal' : 'vertical'}
  aria-valuenow={percent}
  {onkeydown}
  {onpointerdown}
  onpointermove={(event) => handle.hasPointerCapture(event.pointerId) && moveTo(event)}
></div>

<style>
  div {
    position: relative;
    z-index: 5;
    flex: 0 0 1px;
    background: var(--line);
    cursor: col-resize;
    touch-action: none;
  }
  div::after {
    position: absolute;
    inset: 0 -4px 0 -1px;
    content: '';
  }
  div:hover {
    background: var(--accent);
  }
  .stacked {
    cursor: row-resize;
  }
  .stacked::after {
    inset: -3px 0;
  }
</style>

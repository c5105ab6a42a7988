// What selects, menus and popovers share.

/** In pixels, from what opened it and from the window's edge. */
export const PLACEMENT = { sideOffset: 4, collisionPadding: 8, strategy: 'fixed' } as const;

/** All that is outside an open dialog is inert, and lies beneath it. */
export function layerOf(trigger: HTMLElement | null): Element {
  return trigger?.closest('dialog') ?? document.body;
}

/** Esc would otherwise go on to close the dialog, or to stop the agent. */
export function closingOnEscape(close: () => void) {
  return (event: KeyboardEvent) => {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    close();
  };
}

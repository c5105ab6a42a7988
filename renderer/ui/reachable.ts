/** An attachment: makes a box a stop for Tab while it scrolls, so that the keyboard can scroll it. */
export function reachable(box: HTMLElement): () => void {
  const observer = new ResizeObserver(() => {
    const scrolls = box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute('tabindex');
  });
  observer.observe(box);
  return () => observer.disconnect();
}

const NEAR_END = 24;

/** Keeps a scroller at its end while it grows, but only as long as the user leaves it there. */
export class Follower {
  following = $state(true);
  #scroller: HTMLElement | undefined;
  #top = 0;
  #room = 0;

  /** The scroller's first child must hold all that it shows. */
  readonly attach = (scroller: HTMLElement): (() => void) => {
    this.#scroller = scroller;
    const observer = new ResizeObserver(() => this.keepUp());
    observer.observe(scroller);
    if (scroller.firstElementChild) observer.observe(scroller.firstElementChild);
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    scroller.addEventListener('scroll', () => this.#notice(scroller), options);
    scroller.addEventListener('click', (event) => this.#holdStillForFold(event, scroller), options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  };

  toEnd(): void {
    this.following = true;
    if (this.#scroller) this.#pin(this.#scroller);
  }

  keepUp(): void {
    if (!this.#scroller) return;
    // The event of a scroll in this same frame has not come yet.
    this.#notice(this.#scroller);
    if (this.following) this.#pin(this.#scroller);
  }

  #pin(scroller: HTMLElement): void {
    scroller.scrollTop = scroller.scrollHeight;
    this.#remember(scroller);
  }

  #notice(scroller: HTMLElement): void {
    const room = roomOf(scroller);
    const moved = scroller.scrollTop - this.#top;
    const fromEnd = room - scroller.scrollTop;
    // Content that shrinks also moves the position up, which is not the user's doing.
    if (moved < 0 && room >= this.#room && fromEnd > 1) this.following = false;
    else if ((moved > 0 && fromEnd < NEAR_END) || room === 0) this.following = true;
    this.#remember(scroller);
  }

  #remember(scroller: HTMLElement): void {
    [this.#top, this.#room] = [scroller.scrollTop, roomOf(scroller)];
  }

  /** What has just been unfolded should not slide away from under the pointer. */
  #holdStillForFold({ target }: Event, scroller: HTMLElement): void {
    if (!this.following || !(target as Element).closest('[aria-expanded]')) return;
    this.following = false;
    setTimeout(() => (this.following ||= roomOf(scroller) - scroller.scrollTop < NEAR_END), 100);
  }
}

function roomOf({ scrollHeight, clientHeight }: HTMLElement): number {
  return scrollHeight - clientHeight;
}

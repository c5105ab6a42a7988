import { messageOf } from './format';

/** The state of a form whose work may take a while, or fail. */
export class Submission {
  busy = $state(false);
  problem = $state('');
  readonly #forget = () => (this.problem = '');

  /** An event handler that does the work. */
  of(work: () => Promise<unknown>) {
    return async (event: Event) => {
      event.preventDefault();
      // What was wrong with the form's fields no longer holds once one is changed.
      event.currentTarget?.addEventListener('input', this.#forget);
      [this.busy, this.problem] = [true, ''];
      await work().catch((error: unknown) => (this.problem = messageOf(error)));
      this.busy = false;
    };
  }
}

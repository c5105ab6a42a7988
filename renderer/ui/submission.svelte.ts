import { messageOf } from './format';

/** The state of a form whose work may take a while, or fail. */
export class Submission {
  busy = $state(false);
  problem = $state('');

  /** An event handler that does the work. */
  of(work: () => Promise<unknown>) {
    return async (event: Event) => {
      event.preventDefault();
      [this.busy, this.problem] = [true, ''];
      await work().catch((error: unknown) => (this.problem = messageOf(error)));
      this.busy = false;
    };
  }
}

import type { Backend } from '../backend/backend.svelte';
import { live } from '../ui/live.svelte';

/** The offer to import, which is made once on each machine that has something to take over. */
export class ImportOffer {
  #isOver = $state(false);

  constructor(private readonly backend: Backend) {}

  get isDue(): boolean {
    return !this.#isOver && live(this.backend, 'import/offer', {})?.isDue === true;
  }

  end(): void {
    // At worst, the offer is made once more.
    if (this.isDue) this.backend.call('import/putOff', {}).catch(() => undefined);
    this.#isOver = true;
  }
}

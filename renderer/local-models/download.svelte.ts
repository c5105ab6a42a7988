import type { Pull } from '../backend/contract';
import { t } from '../locale';
import type { Services } from '../ui/services';

export const isUnderWay = (pull: Pull | null | undefined) =>
  pull?.state === 'starting' || pull?.state === 'downloading' || pull?.state === 'verifying';

export const percentOf = ({ completedBytes, totalBytes }: Pull) =>
  totalBytes > 0 ? Math.floor((completedBytes / totalBytes) * 100) : 0;

/** A model's download, which goes on behind a closed wizard, and must not end there unnoticed. */
export class Download {
  /** `null` once it is cancelled, or the wizard has gone on from it. */
  pull = $state.raw<Pull | null>(null);
  #takeBackAlert: (() => void) | undefined;

  constructor(
    private readonly services: Pick<Services, 'backend' | 'toasts' | 'openScreen'>,
    private readonly isWizardOpen: () => boolean,
  ) {
    const forget = () => this.#follow(null);
    services.backend.subscribe('local/activity', {}, ({ pull }) => this.#follow(pull), forget);
  }

  #follow(pull: Pull | null): void {
    const before = this.pull;
    this.pull = pull?.state === 'cancelled' ? null : pull;
    if (pull?.state !== before?.state) this.#takeBackAlert?.();
    if (!pull || pull.state === before?.state || this.isWizardOpen()) return;
    const { toasts } = this.services;
    const words = t.wizard.download;
    if (pull.problem) {
      const action = { label: words.show, run: () => this.services.openScreen('setup') };
      this.#takeBackAlert = toasts.alert(`${words.failedOf(pull.model)} ${pull.problem}`, action);
    } else if (pull.state === 'done' && before) toasts.note(words.doneOf(pull.model));
  }
}

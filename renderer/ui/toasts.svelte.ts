import { messageOf } from './format';

interface Toast {
  text: string;
  isError: boolean;
  action?: { label: string; run(): void };
}

const NOTE_MS = 4000;
const MOST_SHOWN = 3;

/** Notes go away by themselves. Errors wait until they have been read. */
export class Toasts {
  shown = $state.raw<Toast[]>([]);

  note(text: string): void {
    const toast = this.#show({ text, isError: false });
    setTimeout(() => this.dismiss(toast), NOTE_MS);
  }

  /** Bound, so that it can be handed to `catch`. */
  readonly report = (error: unknown): undefined => {
    this.#show({ text: messageOf(error), isError: true });
  };

  /** An error with the way to deal with it. Returns the way to take it back when its cause goes. */
  alert(text: string, action: Toast['action']): () => void {
    const toast = this.#show({ text, isError: true, action });
    return () => this.dismiss(toast);
  }

  dismiss(toast: Toast): void {
    this.shown = this.shown.filter((each) => each !== toast);
  }

  #show(toast: Toast): Toast {
    const others = this.shown.filter(({ text }) => text !== toast.text);
    this.shown = [...others, toast].slice(-MOST_SHOWN);
    return toast;
  }
}

import { SvelteSet } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { Protection } from '../backend/contract';

/** The sandbox and the trust of the session on screen, and which of their dialogs is open. */
export class ProtectionView {
  current = $state.raw<Protection>();
  #opened = $state<'trust' | 'sandbox'>();
  #sessionId = '';
  /** The fingerprints whose dialog was closed without an answer. */
  readonly #putOff = new SvelteSet<string>();

  constructor(private readonly backend: Backend) {}

  get dialog(): 'trust' | 'sandbox' | undefined {
    const trust = this.current?.trust;
    const asks = trust?.state === 'waiting' && !this.#putOff.has(trust.fingerprint);
    return trust && (this.#opened ?? (asks ? 'trust' : undefined));
  }

  /** Returns the way to stop. */
  follow(sessionId: string): () => void {
    this.#sessionId = sessionId;
    const forget = () => (this.current = this.#opened = undefined);
    const show = (protection: Protection) => (this.current = protection);
    // It is for the owner alone, and others see none of it.
    const stop = this.backend.subscribe('protection', { sessionId }, show, forget);
    return () => {
      stop();
      forget();
    };
  }

  open(dialog: 'trust' | 'sandbox'): void {
    this.#opened = dialog;
  }

  close(): void {
    if (this.dialog === 'trust' && this.current) this.#putOff.add(this.current.trust.fingerprint);
    this.#opened = undefined;
  }

  /** Settings that cannot be read are reported by the next run. */
  async refresh(sandbox?: 'retry' | 'setUp'): Promise<void> {
    const params = { sessionId: this.#sessionId, sandbox };
    if (this.#sessionId)
      await this.backend.call('protection/refresh', params).catch(() => undefined);
  }

  async answer(fingerprint: string, trust: boolean): Promise<void> {
    await this.backend.call('trust/answer', { sessionId: this.#sessionId, fingerprint, trust });
    this.#opened = undefined;
  }
}

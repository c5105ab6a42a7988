import { SvelteSet } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { Protection } from '../backend/contract';

/** The sandbox and the trust of the session on screen. */
export class ProtectionView {
  current = $state.raw<Protection>();
  #sessionId = '';
  /** The fingerprints whose dialog was closed without an answer. */
  readonly #putOff = new SvelteSet<string>();

  constructor(private readonly backend: Backend) {}

  get asksForTrust(): boolean {
    const trust = this.current?.trust;
    return trust?.state === 'waiting' && !this.#putOff.has(trust.fingerprint);
  }

  /** Returns the way to stop. */
  follow(sessionId: string): () => void {
    this.#sessionId = sessionId;
    const forget = () => (this.current = undefined);
    const show = (protection: Protection) => (this.current = protection);
    // The topic is for the owner alone, and others see none of it.
    const stop = this.backend.subscribe('protection', { sessionId }, show, forget);
    return () => {
      stop();
      forget();
    };
  }

  /** Stops asking for trust, until there is something else to trust. */
  putOff(): void {
    if (this.current) this.#putOff.add(this.current.trust.fingerprint);
  }

  /** Settings that cannot be read are reported by the next run. */
  async refresh(sandbox?: 'retry' | 'setUp'): Promise<void> {
    const params = { sessionId: this.#sessionId, sandbox };
    if (this.#sessionId)
      await this.backend.call('protection/refresh', params).catch(() => undefined);
  }

  async answer(fingerprint: string, trust: boolean): Promise<void> {
    await this.backend.call('trust/answer', { sessionId: this.#sessionId, fingerprint, trust });
  }
}

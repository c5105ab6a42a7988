import { createHash, randomUUID } from 'node:crypto';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import type { Environment, Home } from '../../platform/config/home';
import type { Ask } from './askpass';
import type { MachineView } from './contract';
import { LinkFailure } from './failures';
import { Forwards } from './forwards';
import type { Target } from './invocation';
import type { MachineList } from './machine-list';
import { Relay } from './relay';
import { dial } from './ssh';

export interface MachineContext {
  home: Home;
  environment: Environment;
  list: MachineList;
  changed(): void;
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;
/** A link that drops sooner counts as a failure, so that it is not remade at full speed for ever. */
const SOUND_AFTER_MS = 10_000;

/** The window keeps drafts and places under it, so it is the same at every start. */
export function machineIdOf(address: string): string {
  return createHash('sha256').update(address).digest('hex').slice(0, 12);
}

/** Another machine, and the link to it, which is made again for as long as it is wanted. */
export class RemoteMachine {
  view: MachineView;
  readonly relay: Relay;
  readonly forwards: Forwards;
  #wanted: AbortController | undefined;
  #answer: ((text: string) => void) | undefined;
  #saving: Promise<unknown> = Promise.resolve();

  constructor(
    { address, command }: Target,
    isRemembered: boolean,
    private readonly context: MachineContext,
  ) {
    this.relay = new Relay(address);
    this.forwards = new Forwards(this.relay);
    const blank = { version: null, problem: null, detail: null, question: null };
    const id = machineIdOf(address);
    this.view = { id, address, command, isRemembered, status: 'disconnected', ...blank };
  }

  /** Starts afresh, unless all is well. */
  connect(command = this.view.command): void {
    if (this.view.status === 'connected' && command === this.view.command) return;
    this.#halt({ command, status: 'connecting' });
    this.#wanted = new AbortController();
    void this.#stayConnected(this.#wanted.signal);
  }

  /** Also for the next start. */
  async disconnect(problem: Words | null = null): Promise<void> {
    void this.close(problem);
    if (this.view.isRemembered) await this.#remember(false);
  }

  /** Resolves once all that was to be remembered is. */
  async close(problem: Words | null = null): Promise<void> {
    this.#halt({ status: 'disconnected', version: null, problem });
    this.relay.abandon(msg`${this.view.address} was disconnected`);
    await this.#saving;
  }

  answer(questionId: string, text: string | undefined): void {
    if (this.view.question?.id !== questionId)
      throw CoppiceError.notFound`ssh no longer waits for that answer.`;
    // Told of a refusal, ssh would try an empty password.
    if (text === undefined)
      return this.#halt({ status: 'failed', problem: msg`The login was cancelled.` });
    this.#answer?.(text);
    this.#show({ question: null });
  }

  async #stayConnected(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        if ((await this.#connectOnce(signal)) > SOUND_AFTER_MS) failures = 0;
        if (!signal.aborted) this.#show({ status: 'reconnecting' });
      } catch (error) {
        if (signal.aborted) return;
        const { passes, detail } = error instanceof LinkFailure ? error.facts : {};
        // A machine that has never answered is more likely mistyped than down.
        const status = passes && this.view.isRemembered ? 'reconnecting' : 'failed';
        this.#show({ status, problem: wordsOf(error), detail: detail || null });
        if (status === 'failed') return;
      }
      await pause(Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS), signal);
    }
  }

  /** Returns how many milliseconds the link lasted. */
  async #connectOnce(signal: AbortSignal): Promise<number> {
    const options = { ...this.context, ask: this.#ask, signal };
    const { channel, greeting } = await dial(this.view, options);
    const start = Date.now();
    const end = await this.relay.carry(channel, () => {
      const { version } = greeting;
      this.#show({ status: 'connected', isRemembered: true, version, problem: null, detail: null });
      void this.#remember(true);
    });
    if (end === 'stopped' && !signal.aborted)
      await this.disconnect(msg`Coppice was stopped on ${this.view.address}.`);
    return Date.now() - start;
  }

  readonly #ask: Ask = (question, answer) => {
    const id = randomUUID();
    this.#answer = answer;
    this.#show({ question: { ...question, id } });
    return () => {
      if (this.view.question?.id === id) this.#show({ question: null });
    };
  };

  #remember(connects: boolean): Promise<unknown> {
    const { address, command } = this.view;
    return (this.#saving = this.context.list
      .save({ address, command, connects })
      .catch((error: unknown) =>
        this.#show({ problem: msg`This could not be remembered: ${wordsOf(error)}` }),
      ));
  }

  #halt(changes: Partial<MachineView>): void {
    this.#wanted?.abort();
    this.#show({ problem: null, detail: null, question: null, ...changes });
  }

  #show(changes: Partial<MachineView>): void {
    this.view = { ...this.view, ...changes };
    this.context.changed();
  }
}

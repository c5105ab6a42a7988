import { stripVTControlCharacters } from 'node:util';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/text/phrase';
import { Coalescer } from '../../core/timing';
import type { Environment } from '../../platform/config/home';
import type { Terminals } from '../terminals';
import type { LocalActivity, LocalJob } from './contract';
import type { Proof } from './proof';
import type { Pull } from './pull';

interface Running<Result> {
  stopper: AbortController;
  finished: Promise<Result>;
}

const TERMINAL_SIZE = { columns: 80, rows: 12 };
const PUBLISH_MS = 50;
// The configuration is at the start of a server's output, and the latest load near its end.
const KEPT_START_CHARACTERS = 50_000;
const KEPT_END_CHARACTERS = 500_000;

/** The download, the proof and the terminal of an engine's wizard: at most one of each. */
export class Activity {
  #state: LocalActivity = { type: 'snapshot', pull: null, proof: null, terminal: null };
  readonly #changed = new Emitter<LocalActivity>();
  readonly #publisher = new Coalescer(PUBLISH_MS, () => this.#changed.emit(this.#state));
  #pull: Running<void> | undefined;
  #proof: Running<Proof> | undefined;
  #server: { terminalId: string; start: string; end: string; exited: Promise<void> } | undefined;

  constructor(private readonly terminals: Terminals) {}

  /** Of the server that was started here, while it runs. */
  get serverOutput(): string {
    return this.#server ? stripVTControlCharacters(this.#server.start + this.#server.end) : '';
  }

  get hasServer(): boolean {
    return this.#server !== undefined;
  }

  watch(listener: (activity: LocalActivity) => void): Dispose {
    // The terminal's tab may have been closed in the terminal pane.
    const { terminal } = this.#state;
    if (terminal && !this.terminals.has(terminal.id)) this.#update({ terminal: null });
    listener(this.#state);
    return this.#changed.on(listener);
  }

  startPull(first: Pull, run: (signal: AbortSignal) => AsyncIterable<Pull>): void {
    if (this.#pull) {
      const running = this.#state.pull?.model;
      if (running === first.model) return;
      throw CoppiceError.usage`${running} is being downloaded. Cancel that first.`;
    }
    const stopper = new AbortController();
    const follow = async () => {
      for await (const pull of run(stopper.signal)) this.#update({ pull });
    };
    this.#update({ pull: first });
    // At once, so that the end of an earlier attempt is not taken for this one's.
    this.#changed.emit(this.#state);
    this.#pull = { stopper, finished: follow().finally(() => (this.#pull = undefined)) };
  }

  async cancelPull(): Promise<void> {
    this.#pull?.stopper.abort();
    await this.#pull?.finished;
  }

  forgetPull(): void {
    const { state, problem } = this.#state.pull ?? {};
    if (problem || state === 'done' || state === 'cancelled') this.#update({ pull: null });
  }

  /** Takes the place of a proof that is under way. */
  prove(run: (report: (proof: Proof) => void, signal: AbortSignal) => Promise<Proof>) {
    const stopper = new AbortController();
    const report = (proof: Proof) => this.#update({ proof });
    const finished = this.stopProof()
      .then(() => run(report, stopper.signal))
      .finally(() => this.#update({ proof: null }));
    this.#proof = { stopper, finished };
    return finished;
  }

  async stopProof(): Promise<void> {
    this.#proof?.stopper.abort();
    // Whoever asked for it is told of its failure.
    await this.#proof?.finished.catch(() => undefined);
  }

  async run(place: { cwd: string; environment: Environment }, job: LocalJob): Promise<void> {
    const { terminals } = this;
    const [before, server] = [this.#state.terminal, this.#server];
    if (before && !before.isRunning) terminals.close(before.id);
    if (job.isServer && server) {
      terminals.close(server.terminalId);
      await server.exited;
    }
    const options = { command: job.command, title: 'Ollama', inBackground: true };
    const { id } = await terminals.open(place, TERMINAL_SIZE, options);
    const terminal = terminals.get(id);
    const exited = new Promise<void>((resolve) => terminal.exited.on(() => resolve()));
    this.#update({ terminal: { ...job, id, isRunning: true } });
    terminal.exited.on(() => {
      if (this.#server?.terminalId === id) this.#server = undefined;
      if (this.#state.terminal?.id !== id) return;
      this.#update({ terminal: terminals.has(id) ? { ...job, id, isRunning: false } : null });
    });
    if (!job.isServer) return;
    const kept = (this.#server = { terminalId: id, start: '', end: '', exited });
    terminal.printed.on((text) => {
      if (kept.start.length < KEPT_START_CHARACTERS) kept.start += text;
      else kept.end = (kept.end + text).slice(-KEPT_END_CHARACTERS);
    });
  }

  #update(changes: Partial<LocalActivity>): void {
    this.#state = { ...this.#state, ...changes };
    this.#publisher.request();
  }
}

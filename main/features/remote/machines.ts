import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/text/phrase';
import type { Environment, Home } from '../../platform/config/home';
import type { MachineView } from './contract';
import { requireAddress } from './invocation';
import { machineIdOf, RemoteMachine, type MachineContext } from './machine';
import { MachineList } from './machine-list';

const MOST_MACHINES = 50;

/** The other machines. None is connected to until a window asks, so a headless run starts no ssh. */
export class RemoteMachines {
  readonly #machines = new Map<string, RemoteMachine>();
  readonly #changed = new Emitter();
  readonly #context: MachineContext;
  #loading: Promise<void> | undefined;

  constructor(home: Home, environment: Environment) {
    const changed = () => this.#changed.emit();
    this.#context = { home, environment, list: new MachineList(home), changed };
  }

  /** A list that cannot be read is tried again next time. */
  load(): Promise<void> {
    return (this.#loading ??= this.#context.list.read().then(
      ({ hosts }) => {
        for (const saved of hosts.slice(0, MOST_MACHINES)) {
          const machine = new RemoteMachine(saved, true, this.#context);
          this.#machines.set(machine.view.id, machine);
          if (saved.connects) machine.connect();
        }
      },
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    ));
  }

  async watch(listener: (machines: MachineView[]) => void): Promise<Dispose> {
    await this.load();
    const tell = () => listener([...this.#machines.values()].map(({ view }) => view));
    tell();
    return this.#changed.on(tell);
  }

  get(id: string): RemoteMachine {
    const machine = this.#machines.get(id);
    if (!machine) throw CoppiceError.notFound`That host has been forgotten.`;
    return machine;
  }

  async connect(address: string, command?: string): Promise<string> {
    requireAddress(address);
    await this.load();
    const id = machineIdOf(address);
    if (!this.#machines.has(id)) {
      // Or each mistyped name would stay in the list.
      for (const { view } of this.#machines.values())
        if (!view.isRemembered && view.status === 'failed') this.#machines.delete(view.id);
      if (this.#machines.size >= MOST_MACHINES)
        throw CoppiceError.usage`There are ${MOST_MACHINES} hosts. Forget one first.`;
      this.#machines.set(id, new RemoteMachine({ address, command: '' }, false, this.#context));
    }
    this.get(id).connect(command);
    return id;
  }

  async forget(id: string): Promise<void> {
    const machine = this.get(id);
    this.#machines.delete(id);
    machine.forwards.close();
    await machine.close();
    await this.#context.list.remove(machine.view.address);
  }

  async close(): Promise<void> {
    await this.#loading?.catch(() => undefined);
    for (const { forwards } of this.#machines.values()) forwards.close();
    await Promise.all([...this.#machines.values()].map((machine) => machine.close()));
  }
}

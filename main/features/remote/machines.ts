import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/errors';
import type { Environment, Home } from '../../platform/config/home';
import { requireAddress } from './address';
import type { HostView } from './contract';
import { hostIdOf, RemoteMachine, type MachineContext } from './machine';
import { MachineList } from './machine-list';

const MOST_HOSTS = 50;

/** The other machines. None is connected to until a window asks, so a headless run starts no ssh. */
export class RemoteMachines {
  readonly #hosts = new Map<string, RemoteMachine>();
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
        for (const saved of hosts.slice(0, MOST_HOSTS)) {
          const host = new RemoteMachine(saved, true, this.#context);
          this.#hosts.set(host.view.id, host);
          if (saved.connects) host.connect();
        }
      },
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    ));
  }

  async watch(listener: (hosts: HostView[]) => void): Promise<Dispose> {
    await this.load();
    const tell = () => listener([...this.#hosts.values()].map(({ view }) => view));
    tell();
    return this.#changed.on(tell);
  }

  get(id: string): RemoteMachine {
    const host = this.#hosts.get(id);
    if (!host) throw CoppiceError.notFound`That host has been forgotten.`;
    return host;
  }

  async connect(address: string, command?: string): Promise<string> {
    requireAddress(address);
    await this.load();
    const id = hostIdOf(address);
    if (!this.#hosts.has(id)) {
      // Or each mistyped name would stay in the list.
      for (const { view } of this.#hosts.values())
        if (!view.isRemembered && view.status === 'failed') this.#hosts.delete(view.id);
      if (this.#hosts.size >= MOST_HOSTS)
        throw CoppiceError.usage`There are ${MOST_HOSTS} hosts. Forget one first.`;
      this.#hosts.set(id, new RemoteMachine({ address, command: '' }, false, this.#context));
    }
    this.get(id).connect(command);
    return id;
  }

  async forget(id: string): Promise<void> {
    const host = this.get(id);
    this.#hosts.delete(id);
    await host.close();
    await this.#context.list.remove(host.view.address);
  }

  async close(): Promise<void> {
    await this.#loading?.catch(() => undefined);
    await Promise.all([...this.#hosts.values()].map((host) => host.close()));
  }
}

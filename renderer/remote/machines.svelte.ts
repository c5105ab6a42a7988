import { untrack } from 'svelte';
import { Backend } from '../backend/backend.svelte';
import type { MachineView } from '../backend/contract';
import type { OtherMachine } from '../ui/services';
import { ONLY_HERE, relayTransport } from './relay-transport';

/** What is used here of the window's state for a machine. */
interface MachineApp {
  id: string;
  askForProject(): void;
}

interface Attached<App> {
  app: App;
  detach(): void;
}

/** The other machines. Each has an `App` from its first link until it is disconnected on purpose. */
export class Machines<App extends MachineApp = MachineApp> {
  all = $state.raw<MachineView[]>([]);
  /** Why the machines cannot be listed. */
  problem = $state('');
  #attached = $state.raw<Attached<App>[]>([]);

  constructor(
    private readonly local: Backend,
    private readonly makeApp: (backend: Backend, machine: OtherMachine) => App,
  ) {
    local.subscribe(
      'hosts',
      {},
      ({ hosts }) => untrack(() => this.#apply(hosts)),
      (problem) => (this.problem = problem),
    );
  }

  get apps(): App[] {
    return this.#attached.map(({ app }) => app);
  }

  appOf({ id }: MachineView): App | undefined {
    return this.apps.find((app) => app.id === id);
  }

  find(id: string): MachineView | undefined {
    return this.all.find((machine) => machine.id === id);
  }

  /** Tries each lost link now, without waiting out the pause between attempts. */
  retryAll(): void {
    for (const { address, status, question } of this.all) {
      // The machine's own row tells how it goes.
      if (status === 'reconnecting' && !question)
        this.local.call('remote/connect', { address }).catch(() => undefined);
    }
  }

  #apply(machines: MachineView[]): void {
    [this.all, this.problem] = [machines, ''];
    const before = this.#attached;
    this.#attached = machines
      .filter(({ isRemembered, status }) => isRemembered && status !== 'disconnected')
      .map((machine) => before.find(({ app }) => app.id === machine.id) ?? this.#attach(machine));
    for (const each of before) if (!this.#attached.includes(each)) each.detach();
  }

  #attach({ id, address }: MachineView): Attached<App> {
    const wanted = new AbortController();
    const backend = new Backend(relayTransport(this.local, id, wanted.signal), ONLY_HERE);
    const isConnected = () => this.find(id)?.status === 'connected';
    const app = this.makeApp(backend, { id, name: address, local: this.local, isConnected });
    return { app, detach: () => wanted.abort() };
  }
}

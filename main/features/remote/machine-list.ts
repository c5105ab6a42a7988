import { join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { CoppiceError } from '../../core/text/phrase';
import type { Home } from '../../platform/config/home';
import { changeJson, readJson } from '../../platform/files/json-file';

const savedMachine = z.looseObject({
  address: z.string(),
  command: z.string(),
  /** Whether it is connected to at the start. */
  connects: z.boolean(),
});
const listing = z.looseObject({ version: z.literal(1), hosts: z.array(savedMachine) });

export type SavedMachine = z.infer<typeof savedMachine>;

/** `hosts.json`: the machines that have been connected to. It holds no secret. */
export class MachineList {
  readonly #file: string;
  readonly #inTurn = pLimit(1);

  constructor(home: Home) {
    this.#file = join(home.remoteFolder, 'hosts.json');
  }

  async read(): Promise<z.infer<typeof listing>> {
    const damaged = () =>
      CoppiceError.storage`${this.#file} is damaged, or from a later Coppice. Mend it, or delete it.`;
    return (await readJson(this.#file, listing, damaged)) ?? { version: 1, hosts: [] };
  }

  save(machine: SavedMachine): Promise<void> {
    return this.#change((all) => {
      const index = all.findIndex(({ address }) => address === machine.address);
      return index < 0 ? [...all, machine] : all.with(index, { ...all[index], ...machine });
    });
  }

  remove(address: string): Promise<void> {
    return this.#change((all) => all.filter((machine) => machine.address !== address));
  }

  /** In the order in which they were asked for. */
  #change(edit: (machines: SavedMachine[]) => SavedMachine[]): Promise<void> {
    const change = (saved: z.infer<typeof listing>) => void (saved.hosts = edit(saved.hosts));
    return this.#inTurn(() => changeJson(this.#file, () => this.read(), change));
  }
}

import { join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { CoppiceError } from '../../core/errors';
import { msg } from '../../core/text/phrase';
import type { Home } from '../../platform/config/home';
import { changeJson, readJson } from '../../platform/files/json-file';

const savedHost = z.looseObject({
  address: z.string(),
  command: z.string(),
  /** Whether it is connected to at the start. */
  connects: z.boolean(),
});
const listing = z.looseObject({ version: z.literal(1), hosts: z.array(savedHost) });

export type SavedHost = z.infer<typeof savedHost>;

/** `hosts.json`: the machines that have been connected to. It holds no secret. */
export class MachineList {
  readonly #file: string;
  readonly #inTurn = pLimit(1);

  constructor(home: Home) {
    this.#file = join(home.remoteFolder, 'hosts.json');
  }

  async read(): Promise<z.infer<typeof listing>> {
    const problem = msg`${this.#file} is damaged, or from a later Coppice. Mend it, or delete it.`;
    const damaged = () => new CoppiceError('storage', problem);
    return (await readJson(this.#file, listing, damaged)) ?? { version: 1, hosts: [] };
  }

  save(host: SavedHost): Promise<void> {
    return this.#change((hosts) => {
      const index = hosts.findIndex(({ address }) => address === host.address);
      return index < 0 ? [...hosts, host] : hosts.with(index, { ...hosts[index], ...host });
    });
  }

  remove(address: string): Promise<void> {
    return this.#change((hosts) => hosts.filter((host) => host.address !== address));
  }

  /** In the order in which they were asked for. */
  #change(edit: (hosts: SavedHost[]) => SavedHost[]): Promise<void> {
    const change = (saved: z.infer<typeof listing>) => void (saved.hosts = edit(saved.hosts));
    return this.#inTurn(() => changeJson(this.#file, () => this.read(), change));
  }
}

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { CoppiceError, ignoreMissing } from '../../core/errors';
import { parseObject } from '../../core/json';
import type { Home } from '../../platform/config/home';
import { writeAtomically } from '../../platform/files/atomic-write';
import { withLock } from '../../platform/files/lock';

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
  #changing: Promise<unknown> = Promise.resolve();

  constructor(home: Home) {
    this.#file = join(home.remoteFolder, 'hosts.json');
  }

  async read(): Promise<z.infer<typeof listing>> {
    const text = await readFile(this.#file, 'utf8').catch(ignoreMissing);
    if (text === undefined) return { version: 1, hosts: [] };
    const { data } = listing.safeParse(parseObject(text));
    if (data) return data;
    const problem = `${this.#file} is damaged, or from a later Coppice. Mend it, or delete it.`;
    throw new CoppiceError('storage', problem);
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
    const write = async () => {
      const before = await this.read();
      const text = JSON.stringify({ ...before, hosts: edit(before.hosts) }, null, 2);
      await writeAtomically(this.#file, `${text}\n`, 0o600);
    };
    const changed = this.#changing.then(() => withLock(this.#file, write));
    this.#changing = changed.catch(() => undefined);
    return changed;
  }
}

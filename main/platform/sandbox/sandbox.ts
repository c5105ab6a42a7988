import { messageOf, msg, PhrasedError, type Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { runProcess, type Confine } from '../processes/run';
import type { Availability } from './availability';
import type { Confiner, Supervision } from './confiner';
import type { MakeEnclosure } from './enclosure';
import type { PolicySource } from './policy';
import { SandboxFolder } from './sandbox-folder';

export type SandboxStatus =
  { state: 'checking' | 'on' | 'off' } | { state: 'unavailable'; problem: Words; canSetUp?: true };

/** Confines the commands of one workspace. It costs nothing until the first one. */
export class Sandbox {
  /** Ports of the user's loopback that belong to the workspace, such as its dev server's. */
  ownPorts: number[] = [];
  #confiner: Confiner | undefined;

  constructor(
    private readonly source: () => PolicySource,
    private readonly availability: Availability,
  ) {}

  get status(): SandboxStatus {
    const { makeEnclosure, problem, canSetUp } = this.availability;
    if (this.source().configuration.settings.sandbox?.enabled === false) return { state: 'off' };
    if (makeEnclosure) return { state: 'on' };
    if (!problem) return { state: 'checking' };
    return { state: 'unavailable', problem, ...(canSetUp && { canSetUp }) };
  }

  /** Whether it confines anything. If it does not, the edits mode asks about commands. */
  get active(): boolean {
    return this.status.state === 'on';
  }

  /** Finds out whether it works on this machine. Until then it is not `active`. */
  async settle(): Promise<void> {
    if (this.status.state === 'off') return;
    await this.availability.settle(this.source().environment, (make) => this.#try(make));
  }

  /** For the prompt, since a trial would hold up the first request. The first command settles it. */
  async isExpected(): Promise<boolean> {
    const isUntried = this.status.state === 'checking';
    if (isUntried && process.platform === 'darwin') return true;
    if (isUntried && process.platform === 'linux')
      return this.availability.hasPrograms(this.source().environment);
    await this.settle();
    return this.active;
  }

  /** The `$TMPDIR` of its commands, if it is active. */
  async temporaryFolder(): Promise<string | undefined> {
    return (await this.#ready())?.folder.temporary;
  }

  /** Where the sandbox is active, a command that cannot be confined does not run. */
  confining(supervision: Supervision): Confine {
    return async (command) => {
      const confiner = await untilAborted(this.#ready(), supervision.signal);
      if (!confiner || command.unsandboxed)
        await supervision.onUnconfined?.(confiner ? 'outside' : 'none');
      if (!confiner) return runProcess(command, command);
      const granted = () => [
        ...(supervision.granted?.() ?? []),
        ...this.ownPorts.map((name) => ({ kind: 'port' as const, name })),
      ];
      if (!command.unsandboxed) return confiner.run(command, { ...supervision, granted });
      const environment = { ...command.environment, TMPDIR: confiner.folder.temporary };
      return runProcess(command, { ...command, environment });
    };
  }

  async close(): Promise<void> {
    const confiner = this.#confiner;
    this.#confiner = undefined;
    await confiner?.close();
  }

  async #ready(): Promise<Confiner | undefined> {
    await this.settle();
    const { makeEnclosure } = this.availability;
    return this.active && makeEnclosure ? this.#confinerFrom(makeEnclosure) : undefined;
  }

  async #confinerFrom(make: MakeEnclosure): Promise<Confiner> {
    const confiner = this.#confiner ?? (await this.#newConfiner(make));
    await confiner.folder.make();
    return confiner;
  }

  async #newConfiner(make: MakeEnclosure): Promise<Confiner> {
    const [{ Confiner }, folder] = await Promise.all([
      import('./confiner'),
      SandboxFolder.in(this.source().environment),
    ]);
    // Another command may have made one meanwhile.
    return (this.#confiner ??= new Confiner(this.source, folder, make));
  }

  async #try(make: MakeEnclosure): Promise<void> {
    try {
      await (await this.#confinerFrom(make)).try();
    } catch (error) {
      await this.close();
      const cause = messageOf((error as Error).cause ?? error).slice(0, 300);
      const remedy =
        process.platform === 'linux' ? msg` It needs unprivileged user namespaces.` : '';
      throw new PhrasedError(msg`It could not start (${cause}).${remedy}`, { cause: error });
    }
  }
}

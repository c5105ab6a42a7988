import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { CoppiceError } from '../../core/errors';
import { knownKeys } from '../../secrets/known-keys';
import type { Worktree } from '../../worktrees/records';
import type { WorktreeView } from '../contract/worktrees';
import type { ProjectWorktrees } from './project-worktrees';

const LARGEST_LOG_CHARACTERS = 20_000_000;
const LOCAL_ADDRESS = /https?:\/\/(localhost|127\.0\.0\.1|\[::1\]):\d+[\w/-]*(?=\s)/;
const SIZE = { columns: 80, rows: 24 };

interface Server {
  terminalId: string;
  running: boolean;
  /** What it has printed, since not every server takes the port that it is offered. */
  address: string | undefined;
}

/** Runs `worktree.run` in terminal tabs. */
export class DevServers {
  readonly #servers = new Map<string, Server>();

  constructor(private readonly project: ProjectWorktrees) {}

  async viewOf({ name, port, subfolder }: Worktree): Promise<WorktreeView['server']> {
    const server = this.#servers.get(name);
    const { configuration } = await this.project.mainWorkspace(subfolder);
    if (!server && !configuration.settings.worktree?.run) return null;
    return {
      running: server?.running ?? false,
      address: server?.address ?? `http://localhost:${port}`,
    };
  }

  async start(worktree: Worktree): Promise<void> {
    const { project } = this;
    const { run } = await project.settings(worktree.subfolder);
    if (!run)
      throw new CoppiceError(
        'usage',
        'Set worktree.run to the command that starts the dev server.',
      );
    this.stop(worktree.name);
    const workspace = await project.workspaceOf(worktree);
    const { terminals } = project.neighbours;
    const logFile = workspace.serverLog;
    await mkdir(dirname(logFile), { recursive: true });
    const tab = await terminals.open(workspace, SIZE, {
      command: run,
      title: `dev :${worktree.port}`,
    });
    const server: Server = { terminalId: tab.id, running: true, address: undefined };
    this.#servers.set(worktree.name, server);

    // A log that cannot be written must not take the server down.
    const log = createWriteStream(logFile, { mode: 0o600 }).on('error', () => undefined);
    const mask = knownKeys.stream();
    const terminal = terminals.get(tab.id);
    let written = 0;
    terminal.printed.on((data) => {
      const text = mask.write(stripVTControlCharacters(data).replaceAll('\r', ''));
      if ((written += text.length) < LARGEST_LOG_CHARACTERS) log.write(text);
      if (!server.address && (server.address = LOCAL_ADDRESS.exec(text)?.[0]))
        project.changed.emit();
    });
    terminal.exited.on(() => {
      log.end(mask.end());
      server.running = false;
      project.changed.emit();
    });
    for (const session of project.sessionsIn(worktree)) {
      session.handle.inject(
        `The user started the dev server (${run}) with port ${worktree.port}. Its output goes to ${logFile}.`,
      );
    }
    project.changed.emit();
  }

  stop(name: string): void {
    const server = this.#servers.get(name);
    if (server) this.project.neighbours.terminals.close(server.terminalId);
  }
}

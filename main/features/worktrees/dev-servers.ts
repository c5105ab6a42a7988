import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { CoppiceError } from '../../core/text/phrase';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { WorktreeView } from './contract';
import type { ProjectWorktrees } from './project-worktrees';
import { activatingVariables } from './python-environment';
import { portOf, ServerAddress } from './server-address';

const LARGEST_LOG_CHARACTERS = 20_000_000;
const LOOK_EVERY_MS = 500;
const SIZE = { columns: 80, rows: 24 };

interface Server {
  terminalId: string;
  running: boolean;
  /** Unknown until it listens or says so. */
  address: string | null;
}

/** Runs `worktree.run` in terminal tabs. */
export class DevServers {
  readonly #servers = new Map<string, Server>();

  constructor(private readonly project: ProjectWorktrees) {}

  async viewOf({ name, subfolder }: Worktree): Promise<WorktreeView['server']> {
    const server = this.#servers.get(name);
    const { configuration } = await this.project.mainWorkspace(subfolder);
    if (!server && !configuration.settings.worktree?.run) return null;
    return { running: server?.running ?? false, address: server?.address ?? null };
  }

  async start(worktree: Worktree): Promise<void> {
    const { project } = this;
    const { run } = await project.settings(worktree.subfolder);
    if (!run) throw CoppiceError.usage`Set worktree.run to the command that starts the dev server.`;
    this.stop(worktree.name);
    const workspace = await project.workspaceOf(worktree);
    const { terminals } = project.neighbours;
    const logFile = workspace.serverLog;
    await mkdir(dirname(logFile), { recursive: true });
    const tab = await terminals.open(workspace, SIZE, {
      command: run,
      title: 'dev server',
      variables: await activatingVariables(workspace, run),
    });
    const server: Server = { terminalId: tab.id, running: true, address: null };
    this.#servers.set(worktree.name, server);

    // A log that cannot be written must not take the server down.
    const log = createWriteStream(logFile, { mode: 0o600 }).on('error', () => undefined);
    const mask = knownKeys.stream();
    const terminal = terminals.get(tab.id);
    const finder = new ServerAddress(terminal.pid, worktree.port);
    let written = 0;
    terminal.printed.on((data) => {
      const text = mask.write(stripVTControlCharacters(data).replaceAll('\r', ''));
      if ((written += text.length) < LARGEST_LOG_CHARACTERS) log.write(text);
      finder.addOutput(text);
    });
    terminal.exited.on(() => {
      log.end(mask.end());
      server.running = false;
      project.changed.emit();
    });
    const news = `The user started the dev server (${run}). Its output goes to ${logFile}.`;
    this.#tell(worktree, news);
    void this.#follow(server, finder, worktree, workspace);
  }

  stop(name: string): void {
    const server = this.#servers.get(name);
    if (server) this.project.neighbours.terminals.close(server.terminalId);
  }

  /** Keeps the window, the agents and their sandbox up with the server's address. */
  async #follow(server: Server, finder: ServerAddress, worktree: Worktree, { sandbox }: Workspace) {
    for (; server.running; await setTimeout(LOOK_EVERY_MS, undefined, { ref: false })) {
      const address = await finder.find();
      if (!address || !server.running) continue;
      sandbox.ownPorts = [portOf(address)].filter((port) => finder.owns(port));
      if (address === server.address) continue;
      server.address = address;
      this.#tell(worktree, `The dev server is at ${address}.`);
    }
    if (this.#servers.get(worktree.name) === server) sandbox.ownPorts = [];
  }

  #tell(worktree: Worktree, text: string): void {
    for (const session of this.project.sessionsIn(worktree)) session.handle.inject(text);
    this.project.changed.emit();
  }
}

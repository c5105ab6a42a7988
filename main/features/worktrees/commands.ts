import type { Command } from '../../core/commands';
import type { CommandResult, Completion } from '../../core/plugin';
import type { SessionHandle } from '../../core/session-handle';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Client } from '../../engine/api/client';
import { saying } from '../../engine/api/feature';
import type { Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { workingFolder } from '../../engine/workspace/worktree-records';
import type { worktreeCommands } from './contract';
import type { Repositories } from './repositories';

const STATES = {
  preparing: msg`preparing`,
  ready: msg`ready`,
  failed: msg`failed`,
  archived: msg`archived`,
  missing: msg`missing`,
};

const ACTIONS = {
  create: msg`Make one, and go on in it`,
  list: msg`List them`,
  exit: msg`Go on in the project's folder`,
  'exit --remove': msg`The same, and remove this worktree`,
};
const USAGE = msg`Use create [NAME], list, enter NAME, exit [--remove] [--discard], remove NAME [--discard] or restore NAME.`;
const NOT_IN_ONE = msg`This agent is not in a worktree.`;

interface Needs {
  client: Client<typeof worktreeCommands>;
  repositories: Repositories;
  sessions: Sessions;
}

/** `/worktree`. The conversation goes on in a new session, which the window then opens. */
export function worktreeCommand(
  workspace: Workspace,
  { client, repositories, sessions }: Needs,
): Command {
  async function run(argument: string, session: SessionHandle): Promise<CommandResult> {
    const words = argument.split(/\s+/).filter(Boolean);
    const [action = 'list', name, ...extra] = words.filter((word) => !word.startsWith('--'));
    const flags = words.filter((word) => word.startsWith('--'));
    if (extra.length > 0 || flags.some((flag) => !/^--(remove|discard)$/.test(flag)))
      throw new PhrasedError(USAGE);
    const discard = flags.includes('--discard');
    const { checkout, subfolder } = await repositories.of(workspace);
    const folder = workingFolder({ path: checkout.cwd, subfolder });
    const move = async (to?: string): Promise<CommandResult> => {
      const { sessionId } = await client.call('session/move', { sessionId: session.id, name: to });
      return { action: { type: 'open_session', sessionId } };
    };

    if (action === 'create') {
      const about = session.info().title;
      return move((await client.call('worktree/create', { folder, name, about })).name);
    }
    if (action === 'enter' && name) return move(name);
    if (action === 'remove' && name) {
      await client.call('worktree/remove', { folder, name, discard });
      return saying(msg`Removed ${name}. "/worktree restore ${name}" brings it back.`);
    }
    if (action === 'restore' && name) {
      const restored = await client.call('worktree/restore', { folder, name });
      return saying(msg`Restored ${restored.name}.`);
    }
    if (action === 'exit') {
      const { worktreeName, cwd } = workspace;
      if (cwd === folder) throw new PhrasedError(NOT_IN_ONE);
      if (!flags.includes('--remove')) return move();
      await sessions.getInFolder(session.id);
      if (worktreeName === undefined) throw new PhrasedError(NOT_IN_ONE);
      // First, so that a refusal leaves the agent where it is.
      await client.call('worktree/remove', { folder, name: worktreeName, discard });
      return move();
    }
    if (action !== 'list') throw new PhrasedError(USAGE);
    const worktrees = await client.call('worktree/list', { folder });
    if (worktrees.length === 0) return saying(msg`This project has no worktree.`);
    const rows = worktrees.map((each) => [each.name, STATES[each.state], each.path]);
    return { view: { type: 'table', title: msg`Worktrees`, rows } };
  }

  async function complete(): Promise<Completion[]> {
    const worktrees = await client.call('worktree/list', { folder: workspace.projectFolder });
    const named = ['enter', 'remove'].flatMap((action) =>
      worktrees.map(({ name }) => ({ value: `${action} ${name}` })),
    );
    return [
      ...Object.entries(ACTIONS).map(([value, description]) => ({ value, description })),
      ...named,
    ];
  }

  return {
    name: 'worktree',
    description: msg`Make, enter, leave, list, remove or restore a worktree`,
    argumentHint: '[action]',
    complete,
    run: (argument, { session }) => run(argument, session),
  };
}

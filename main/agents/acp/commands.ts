// The slash commands of a hosted session.
import type { Command } from '../../core/commands';
import { msg, type Words } from '../../core/text/phrase';
import type { View } from '../../core/views';
import type { Hosting } from '../../engine/session/hosting';

export interface AgentCommand {
  name: string;
  description: string;
  argumentHint?: string;
}

/** These work on Coppice's own loop, its prompt or its tools. An agent may have its own of the name. */
const OF_OWN_AGENT = new Set(
  'compact context reconnect fork goal task team coordinator memory tools mcp skill init model effort'.split(
    ' ',
  ),
);
/** These know the log, the checkpoints and the window, so an agent's own of the name gives way. */
export const OF_THE_SESSION = new Set(
  [
    'clear resume rename archive unarchive export delete search find copy session status usage help',
    'undo redo worktree plan do permission share language setup plugins bg exit quit',
  ].flatMap((names) => names.split(' ')),
);
const OPTION_COMMANDS = [
  ['model', 'model', msg`Change the model`],
  ['effort', 'thought_level', msg`Change how hard the model thinks`],
] as const;

export function commandsFor(
  ours: ReadonlyMap<string, Command>,
  theirs: AgentCommand[],
  hosting: Required<Pick<Hosting, 'state' | 'choose'>>,
) {
  const options = OPTION_COMMANDS.flatMap(([name, id, description]): Command[] => {
    const option = hosting.state.options.find((each) => each.id === id);
    if (!option) return [];
    const complete = () =>
      option.choices.map(({ value, name: label }) => ({ value, description: label }));
    const run: Command['run'] = (typed) =>
      typed ? void hosting.choose(id, typed) : { action: { type: 'compose', text: `/${name} ` } };
    return [{ name, description, complete, run }];
  });
  const all = new Map<string, Command>(
    [
      ...[...ours.values()].filter(({ name }) => !OF_OWN_AGENT.has(name)),
      ...theirs.filter(({ name }) => !OF_THE_SESSION.has(name.toLowerCase())).map(passedOn),
      ...options,
    ].map((command) => [command.name.toLowerCase(), command]),
  );
  const help = all.get('help');
  if (help) all.set('help', { ...help, run: () => ({ view: tableOf([...all.values()]) }) });
  return all;
}

function passedOn(command: AgentCommand): Command {
  return { ...command, run: (argument) => ({ prompt: `/${command.name} ${argument}`.trim() }) };
}

function tableOf(commands: Command[]): View<Words> {
  const rows = commands
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name, argumentHint = '', description }) => [
      `/${name} ${argumentHint}`.trim(),
      description,
    ]);
  return { type: 'table', title: msg`Commands`, rows };
}

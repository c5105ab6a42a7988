import type { Command, CommandResult, Completion } from '../../core/commands';
import { msg, PhrasedError } from '../../core/text/phrase';
import { saying } from '../../engine/api/feature';
import { findRoles } from './roles';
import type { Subagents, SubagentsOf } from './subagents';

const ORDER = /^(?:(info|inspect|message|background|stop)\s+)?#?(\d+)(?:\s+(\S[^]*))?$/i;

const ACTIONS = {
  info: msg`Show how far it is, or its report`,
  message: msg`Tell it something, or make it go on`,
  background: msg`Let the agent go on without waiting for it`,
  stop: msg`Stop it`,
};

export const taskCommand = (subagentsOf: SubagentsOf): Command => ({
  name: 'task',
  description: msg`List, inspect, message or stop subagents`,
  argumentHint: '[roles|info|message|background|stop]',
  complete: (_typed, { session }) => completions(subagentsOf(session)),
  run: (argument, { session }) => run(argument.trim(), subagentsOf(session)),
});

async function run(argument: string, subagents: Subagents): Promise<CommandResult> {
  if (/^roles$/i.test(argument)) {
    const { roles } = await findRoles(subagents.parent.workspace);
    const rows = roles.map(({ name, description, origin }) => [name, `${description} (${origin})`]);
    return { view: { type: 'table', title: msg`Roles`, rows } };
  }
  if (/^(list)?$/i.test(argument)) {
    const rows = subagents.views
      .filter(({ number }) => number !== null)
      .map(({ number, agent, status, isBackground, description }) => {
        const state =
          isBackground && status === 'running' ? msg`${status}, in the background` : status;
        return [`${number} ${agent}`, msg`${description} (${state})`];
      });
    if (rows.length === 0)
      return saying(msg`This session has no task. Ask the agent to delegate, or see /task roles.`);
    return { view: { type: 'table', title: msg`Tasks`, rows } };
  }
  const [, word = 'info', digits, text] = ORDER.exec(argument) ?? [];
  const [action, number] = [word.toLowerCase(), Number(digits)];
  if (digits === undefined || (action === 'message') !== (text !== undefined))
    throw new PhrasedError(
      msg`Use /task, /task roles, /task info N, /task message N TEXT, /task background N or /task stop N.`,
    );
  if (text !== undefined) {
    const resumed = await subagents.message(number, text, 'owner');
    return saying(
      resumed
        ? msg`Task ${number} goes on.`
        : msg`Task ${number} gets the message with its next request.`,
    );
  }
  if (action === 'background') subagents.toBackground(number, 'owner');
  if (action === 'stop') await subagents.stopOne(number, 'owner');
  return saying(await subagents.news.text(number));
}

function completions(subagents: Subagents): Completion[] {
  const orders = subagents.views.flatMap(({ number, status, mayGoToBackground, description }) => {
    if (number === null) return [];
    const isLive = status === 'running' || status === 'waiting';
    const fits = { info: true, message: true, background: mayGoToBackground, stop: isLive };
    return (['info', 'message', 'background', 'stop'] as const)
      .filter((action) => fits[action])
      .map((action) => ({
        value: `${action} ${number}`,
        description: msg`${ACTIONS[action]}: ${description}`,
      }));
  });
  return [{ value: 'roles', description: msg`List the roles that a task can have` }, ...orders];
}

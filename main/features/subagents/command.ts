import type { Command, CommandResult, Completion } from '../../core/commands';
import { saying } from '../../engine/api/slash-commands';
import { strings } from './messages';
import { findRoles } from './roles';
import type { Subagents, SubagentsOf } from './subagents';

const ORDER = /^(?:(info|inspect|message|background|stop)\s+)?#?(\d+)(?:\s+(\S[^]*))?$/i;

export const taskCommand = (subagentsOf: SubagentsOf): Command => ({
  name: 'task',
  description: strings.description,
  argumentHint: '[roles|info|message|background|stop]',
  complete: (_typed, { session }) => completions(subagentsOf(session)),
  run: (argument, { session }) => run(argument.trim(), subagentsOf(session)),
});

async function run(argument: string, subagents: Subagents): Promise<CommandResult> {
  if (/^roles$/i.test(argument)) {
    const { roles } = await findRoles(subagents.parent.workspace);
    const rows = roles.map(({ name, description, origin }) => [name, `${description} (${origin})`]);
    return { view: { type: 'table', title: strings.roles, rows } };
  }
  if (/^(list)?$/i.test(argument)) {
    const rows = subagents.views
      .filter(({ number }) => number !== null)
      .map(({ number, agent, status, isBackground, description }) => {
        const state = isBackground && status === 'running' ? strings.inBackground(status) : status;
        return [`${number} ${agent}`, `${description} (${state})`];
      });
    if (rows.length === 0) return saying(strings.none);
    return { view: { type: 'table', title: strings.title, rows } };
  }
  const [, word = 'info', digits, text] = ORDER.exec(argument) ?? [];
  const [action, number] = [word.toLowerCase(), Number(digits)];
  if (digits === undefined || (action === 'message') !== (text !== undefined))
    throw new Error(strings.usage);
  if (text !== undefined) {
    const resumed = await subagents.message(number, text, 'owner');
    return saying(resumed ? strings.resumed(number) : strings.sent(number));
  }
  if (action === 'background') subagents.toBackground(number);
  if (action === 'stop') await subagents.stopOne(number);
  const report = await subagents.news.text(number);
  return { view: { type: 'text', text: report, verbatim: [report] } };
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
        description: `${strings.actions[action]}: ${description}`,
      }));
  });
  return [{ value: 'roles', description: strings.listRoles }, ...orders];
}

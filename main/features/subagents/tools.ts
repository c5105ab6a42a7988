import type { SessionHandle } from '../../core/session-handle';
import { msg } from '../../core/text/phrase';
import { textResult } from '../../core/text/results';
import { namesTool } from '../../core/text/tool-list';
import type { Tool, ToolContext, ToolResult } from '../../core/tools';
import { PARENT } from '../../engine/log/authors';
import { DEFAULT_REQUESTS, PROFILE_KEY, type Profile } from '../../engine/session/profile';
import type { Session } from '../../engine/session/session';
import { forkOf } from './logs';
import * as prompts from './prompts';
import { roleName, type Role } from './role-file';
import { findRole, modelFor, warnOfHooks } from './roles';
import type { Subagent } from './subagent';
import type { Subagents, SubagentsOf } from './subagents';

export interface Delegation {
  prompt: string;
  agent?: string;
  background?: boolean;
  isolation?: 'worktree';
}

interface ControlArgs {
  action: 'list' | 'inspect' | 'message' | 'stop';
  task?: number;
  text?: string;
}

const LONGEST_ROLE_LIST = 2000;
const LONGEST_ROLE_DESCRIPTION = 200;

const availableTo = (session: SessionHandle) => !session.parent;

export function taskTool(roles: Role[], subagentsOf: SubagentsOf): Tool<Delegation> {
  return {
    name: 'task',
    kind: 'read',
    availableTo,
    description: `Delegate to a subagent; only its report returns. Several calls run together. Agents: ${listOf(roles)}`,
    parameters: {
      type: 'object',
      properties: {
        prompt: {
          type: 'string',
          description:
            'The task. A named agent sees nothing of this conversation, so brief it fully',
        },
        agent: {
          type: 'string',
          description:
            'Omit it for a copy of you that knows this conversation and works in the background',
        },
        background: { type: 'boolean', description: 'Get the report later' },
        isolation: {
          type: 'string',
          enum: ['worktree'],
          description: 'Work on a separate branch',
        },
      },
      required: ['prompt'],
    },
    subject: ({ agent }) => roleName(agent?.trim() ?? '') || 'fork',
    summary: ({ agent, prompt }) => `${agent || 'fork'}: ${prompt}`,
    execute: (args, context) => delegate(args, subagentsOf(context.session), context),
  };
}

export const controlTool = (subagentsOf: SubagentsOf): Tool<ControlArgs> => ({
  name: 'task_control',
  seldomUsed: true,
  kind: 'read',
  availableTo,
  description: 'List, inspect, message or stop your subagents. A message resumes a finished one.',
  parameters: {
    type: 'object',
    properties: {
      action: {
        type: 'string',
        enum: ['list', 'inspect', 'message', 'stop'],
        description: 'inspect gives its report so far',
      },
      task: { type: 'integer', description: "The task's number. Not for list" },
      text: { type: 'string', description: 'For message: what to tell it' },
    },
    required: ['action'],
  },
  summary: ({ action, task, text }) => [action, task, text].filter(Boolean).join(' '),
  async execute({ action, task: number, text = '' }, context) {
    const subagents = subagentsOf(context.session);
    if (action === 'list') {
      const views = subagents.views.filter((view) => view.number !== null);
      const lines = views.map((view) => `${prompts.headline(view)} ${view.description}`);
      return textResult(lines.join('\n') || 'No task has been started.');
    }
    if (number === undefined) throw new Error('Give the number of a task in "task".');
    if (action === 'message') {
      const resumed = await subagents.message(number, text, PARENT);
      return resumed ? follow(resumed, subagents) : textResult(`Task ${number} has been told.`);
    }
    if (action === 'stop') await subagents.stopOne(number);
    return textResult(await subagents.news.handOver(number));
  },
});

async function delegate(args: Delegation, subagents: Subagents, context: ToolContext) {
  const { parent } = subagents;
  if (!args.prompt.trim()) throw new Error('The prompt is empty.');
  const role = await findRole(parent.workspace, args.agent);
  const isIsolated = (args.isolation ?? role?.isolation) === 'worktree';
  const wantsBackground = !role || role.background === true || args.background === true;
  if (role) warnOfUnknownTools(role, parent);
  warnOfHooks(role, parent);
  const model = await modelFor(role, parent);
  context.signal.throwIfAborted();
  const brief = {
    agent: role?.name ?? 'fork',
    description: prompts.descriptionOf(args.prompt),
    rowId: parent.feed.rowIdOf(context.callId),
    isBackground: wantsBackground && subagents.settings.background,
    isIsolated,
  };
  const started = subagents.start(brief, {
    text: role ? args.prompt : prompts.FORK_PROMPT + args.prompt,
    author: PARENT,
    choices: { model, thinking: parent.handle.info().thinking },
    log: [
      { type: 'state', key: PROFILE_KEY, value: profileFor(role) },
      { type: 'title', title: brief.description },
      ...(role ? [] : forkOf(parent, !isIsolated)),
    ],
  });
  return follow(started, subagents);
}

/** Otherwise a slip in the list shows only as a subagent that achieves nothing. */
function warnOfUnknownTools({ name, tools = [] }: Role, parent: Session): void {
  const limited = [...parent.workspace.tools.keys()].filter((tool) => !namesTool([], tool));
  if (tools.length === 0 || limited.some((tool) => namesTool(tools, tool))) return;
  const warning = msg`None of the tools of the role ${name} is there: ${tools.join(', ')}.`;
  parent.handle.notify(warning, 'warning');
}

function profileFor(role: Role | undefined): Profile {
  if (!role) return { kind: 'task', name: 'fork', maxRequests: DEFAULT_REQUESTS, isFork: true };
  const { name, tools, disallowedTools, permissionMode: mode, instructions } = role;
  const onlyReads = mode === 'plan';
  const system = [prompts.SUBAGENT_PROMPT, onlyReads && prompts.READ_ONLY_PROMPT, instructions]
    .filter(Boolean)
    .join('\n\n');
  const maxRequests = role.maxTurns ?? DEFAULT_REQUESTS;
  return { kind: 'task', name, system, tools, disallowedTools, mode, maxRequests };
}

/** Waits for the report, unless the subagent is in the background or goes there. */
async function follow(subagent: Subagent, subagents: Subagents): Promise<ToolResult> {
  const { background, backgroundAfter } = subagents.settings;
  if (!subagent.record.isBackground) {
    const timer =
      background && backgroundAfter > 0
        ? setTimeout(() => subagent.toBackground(), backgroundAfter * 1000)
        : undefined;
    await Promise.race([subagent.ended, new Promise((go) => subagent.sentToBackground.on(go))]);
    clearTimeout(timer);
  }
  const { number, isBackground, status } = subagent.record;
  if (isBackground) return textResult(prompts.backgroundNote(subagents.viewOf(subagent.record)));
  return { ...textResult(await subagents.news.handOver(number)), isError: status !== 'done' };
}

/** With descriptions while they fit. A name that is not there gets an error that lists all. */
function listOf(roles: Role[]): string {
  const described = (length: number) =>
    roles
      .map(({ name, description }) =>
        length > 0 ? `${name} (${description.slice(0, length).toWellFormed()})` : name,
      )
      .join('; ');
  const lists = [LONGEST_ROLE_DESCRIPTION, 60, 0].map(described);
  const fitting = lists.find(({ length }) => length <= LONGEST_ROLE_LIST);
  return fitting ?? `${described(0).slice(0, LONGEST_ROLE_LIST).toWellFormed()}…`;
}

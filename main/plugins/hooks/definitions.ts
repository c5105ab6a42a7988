// The `hooks` setting.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { isObject, type SettingsLayer } from '../../core/plugin';
import { describeIssues } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { condition } from './conditions';

const EVENTS = [
  'SessionStart',
  'SessionResume',
  'UserPromptSubmit',
  'PreUserMessage',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'PreCompact',
  'PostCompact',
  'Notification',
  'Stop',
  'SubagentStop',
  'SessionEnd',
] as const;
const ONLY_IN_DIALECT = ['PermissionRequest', 'PostToolUseFailure', 'SubagentStop'] as const;
const MOST_HOOKS = 200;

const text = z.string().min(1);
const action = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('shell'), command: text, unsandboxed: z.optional(z.boolean()) }),
  z.strictObject({ type: z.literal('prompt'), text }),
  z.strictObject({
    type: z.literal('http'),
    url: z.url({ protocol: /^https?$/ }),
    headers: z.optional(z.record(z.string(), z.string())),
  }),
  z.strictObject({
    type: z.literal('subagent'),
    prompt: text,
    tools: z.optional(z.array(text)),
    model: z.optional(text),
  }),
]);
const definition = z.strictObject({
  name: z.optional(text),
  event: z.enum(EVENTS).exclude(ONLY_IN_DIALECT),
  if: z.optional(condition),
  action,
  only_once: z.optional(z.boolean()),
  async: z.optional(z.boolean()),
  /** In seconds. */
  timeout: z.optional(z.number().positive().max(3600)),
});

/** As it comes from Claude Code's settings. It gets that program's events, and answers in its way. */
const inDialect = definition.extend({
  dialect: z.literal('claude-code'),
  event: z.enum(EVENTS),
  /** Of a project's hook: the folder that it is for, in the checkout that the agent works in. */
  projectFolder: z.optional(text),
});

export type EventName = (typeof EVENTS)[number];
export type Action = z.infer<typeof action>;
export type Hook = Omit<z.infer<typeof inDialect>, 'dialect'> & {
  dialect?: 'claude-code';
  file: string;
  id: string;
  label: string;
};

export function hooksIn(layers: SettingsLayer[]): { hooks: Hook[]; problems: Words[] } {
  const hooks: Hook[] = [];
  const problems: Words[] = [];
  for (const { file, settings } of layers) {
    for (const [index, given] of ((settings.hooks ?? []) as unknown[]).entries()) {
      const isForeign = isObject(given) && 'dialect' in given;
      const { data, error } = (isForeign ? inDialect : definition).safeParse(given);
      if (data) {
        const said = isForeign ? { ...given, projectFolder: undefined } : given;
        const id = createHash('sha256').update(JSON.stringify(said)).digest('hex').slice(0, 12);
        // Claude Code runs a hook once, however many of its files have it.
        if (isForeign && hooks.some((each) => each.id === id)) continue;
        hooks.push({ ...data, file, id, label: data.name ?? describe(data.action) });
      } else {
        const issues = error.issues
          .slice(0, 1)
          .map((it) => ({ ...it, path: ['hooks', index, ...it.path] }));
        problems.push(msg`${file}: ${describeIssues({ issues })}. That hook is ignored.`);
      }
    }
  }
  if (hooks.splice(MOST_HOOKS).length > 0)
    problems.push(msg`Only the first ${MOST_HOOKS} hooks run.`);
  return { hooks, problems };
}

export function inOrderOfEvents(hooks: Hook[]): Hook[] {
  return hooks.toSorted((a, b) => EVENTS.indexOf(a.event) - EVENTS.indexOf(b.event));
}

export function summaryOf(hook: Hook): string {
  const { name, action, timeout } = hook;
  const options = [
    hook.if && `if ${JSON.stringify(hook.if)}`,
    hook.only_once && 'once',
    hook.async && 'async',
    timeout && `${timeout} s`,
  ];
  return [name, describe(action), ...options].filter(Boolean).join(' · ');
}

function describe(action: Action): string {
  return `${action.type}: ${subjectOf(action).replace(/\s+/g, ' ').slice(0, 80)}`;
}

function subjectOf(action: Action): string {
  if (action.type === 'shell') return action.command;
  if (action.type === 'http') return new URL(action.url).host;
  return action.type === 'prompt' ? action.text : action.prompt;
}

// The `hooks` setting.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { SettingsLayer } from '../../core/plugin';
import { describeIssues } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { condition } from './conditions';

const EVENTS = [
  'SessionStart',
  'SessionResume',
  'UserPromptSubmit',
  'PreUserMessage',
  'PreToolUse',
  'PostToolUse',
  'PreCompact',
  'PostCompact',
  'Notification',
  'Stop',
  'SessionEnd',
] as const;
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
  event: z.enum(EVENTS),
  if: z.optional(condition),
  action,
  only_once: z.optional(z.boolean()),
  async: z.optional(z.boolean()),
  /** In seconds. */
  timeout: z.optional(z.number().positive().max(3600)),
});

export type EventName = (typeof EVENTS)[number];
export type Action = z.infer<typeof action>;
export type Hook = z.infer<typeof definition> & { file: string; id: string; label: string };

export function hooksIn(layers: SettingsLayer[]): { hooks: Hook[]; problems: Words[] } {
  const hooks: Hook[] = [];
  const problems: Words[] = [];
  for (const { file, settings } of layers) {
    for (const [index, given] of ((settings.hooks ?? []) as unknown[]).entries()) {
      const { data, error } = definition.safeParse(given);
      if (data) {
        const id = createHash('sha256').update(JSON.stringify(given)).digest('hex').slice(0, 12);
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

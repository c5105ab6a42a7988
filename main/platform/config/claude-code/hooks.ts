// Claude Code's hooks as entries of the `hooks` setting, in its dialect.
import { definedOnly, isObject, type JsonObject } from '../../../core/json';

const DEFAULT_SECONDS = 600;
const LONGEST_SECONDS = 3600;
/** The events that Coppice has, each with the field that its matcher is held against. */
const MATCHED_FIELDS = new Map<string, string | undefined>([
  ['SessionStart', 'source'],
  ['UserPromptSubmit', undefined],
  ['PreToolUse', 'tool_name'],
  ['PermissionRequest', 'tool_name'],
  ['PostToolUse', 'tool_name'],
  ['PostToolUseFailure', 'tool_name'],
  ['PreCompact', 'trigger'],
  ['PostCompact', 'trigger'],
  ['Notification', 'notification_type'],
  ['Stop', undefined],
  ['SubagentStop', 'agent_type'],
  ['SessionEnd', 'reason'],
]);

/** `unused` names what cannot run here. */
export function hooksOf(given: unknown): { hooks: JsonObject[]; unused: string[] } {
  const hooks: JsonObject[] = [];
  const unused = given === undefined || isObject(given) ? [] : ['hooks'];
  for (const [event, groups] of Object.entries(isObject(given) ? given : {})) {
    if (!MATCHED_FIELDS.has(event) || !Array.isArray(groups)) {
      unused.push(`hooks.${event}`);
      continue;
    }
    for (const group of groups as unknown[]) {
      const { matcher, hooks: handlers } = isObject(group) ? group : ({} as JsonObject);
      for (const each of Array.isArray(handlers) ? (handlers as unknown[]) : [undefined]) {
        const handler = isObject(each) ? each : {};
        const hook = hookOf(event, matcher, handler);
        const about = [matcher, handler.type].filter((word) => word && typeof word === 'string');
        if (hook) hooks.push(hook);
        else unused.push(`hooks.${event}${about.length > 0 ? ` (${about.join(', ')})` : ''}`);
      }
    }
  }
  return { hooks, unused };
}

function hookOf(event: string, matcher: unknown, handler: JsonObject): JsonObject | undefined {
  const action = actionOf(handler);
  const [byMatcher, byRule] = [matching(MATCHED_FIELDS.get(event), matcher), ruling(handler.if)];
  if (!action || !byMatcher || !byRule) return undefined;
  const conditions = [...byMatcher, ...byRule];
  const { timeout } = handler;
  return definedOnly({
    dialect: 'claude-code',
    event,
    if: conditions.length > 1 ? { all_of: conditions } : conditions[0],
    action,
    async: handler.async === true || handler.asyncRewake === true || undefined,
    timeout:
      typeof timeout === 'number' && timeout > 0
        ? Math.min(timeout, LONGEST_SECONDS)
        : DEFAULT_SECONDS,
  });
}

function actionOf({ type = 'command', command, args, shell, ...http }: JsonObject) {
  if (type === 'http') return postOf(http);
  const isBash = type === 'command' && (shell ?? 'bash') === 'bash';
  if (!isBash || typeof command !== 'string' || !command.trim()) return undefined;
  if (!Array.isArray(args)) return { type: 'shell', command };
  // With `args` there is no shell, and only the project's folder is filled in.
  const word = (text: unknown) =>
    `"${String(text).replace(/["\\`]|\$(?!\{CLAUDE_PROJECT_DIR\})/g, '\\$&')}"`;
  return { type: 'shell', command: [command, ...(args as unknown[])].map(word).join(' ') };
}

function postOf({ url, headers, allowedEnvVars }: JsonObject) {
  if (typeof url !== 'string' || !/^https?:/.test(url) || !URL.canParse(url)) return undefined;
  const allowed: unknown[] = Array.isArray(allowedEnvVars) ? allowedEnvVars : [];
  const filled = Object.entries(isObject(headers) ? headers : {}).map(([name, value]) => [
    name,
    String(value).replace(/\$(?:\{(\w+)\}|(\w+))/g, (_all, braced?: string, bare?: string) =>
      allowed.includes(braced ?? bare) ? `\${${braced ?? bare}}` : '',
    ),
  ]);
  return { type: 'http', url, headers: Object.fromEntries(filled) as JsonObject };
}

/** Plain names are whole names, and anything else is a regular expression. */
function matching(field: string | undefined, matcher: unknown = ''): JsonObject[] | undefined {
  if (!field || matcher === null || matcher === '' || matcher === '*') return [];
  if (typeof matcher !== 'string') return undefined;
  const isPlain = /^[\w\s|,-]+$/.test(matcher);
  const regex = isPlain
    ? `^(?:${matcher
        .trim()
        .split(/\s*[|,]\s*/)
        .join('|')})$`
    : matcher;
  try {
    return [{ field, regex: new RegExp(regex).source }];
  } catch {
    return undefined;
  }
}

/** A handler's `if`, which is a permission rule such as `Bash(git push *)`. */
function ruling(rule: unknown): JsonObject[] | undefined {
  if (rule === undefined) return [];
  const [, tool, pattern] =
    /^([\w*-]+)(?:\((.+)\))?$/s.exec(typeof rule === 'string' ? rule : '') ?? [];
  if (!tool) return undefined;
  const wild = (text: string) => text.replace(/[\\^$.|?+()[\]{}]/g, '\\$&').replace(/\*+/g, '.*');
  const names = {
    field: 'tool_name',
    regex: `^${tool === 'Edit' ? '(?:Edit|Write)' : wild(tool)}$`,
  };
  if (pattern === undefined) return [names];
  if (tool === 'Bash') {
    const start = pattern.replace(/[ :]\*$/, '');
    const end = start === pattern ? String.raw`\s*(?:$|[;&|)\n])` : String.raw`(?![^\s;&|)])`;
    const regex = String.raw`(?:^|[;&|(\n\x60])\s*(?:\w+=\S*\s+)*${wild(start)}${end}`;
    return [names, { field: 'tool_input.command', regex }];
  }
  if (!/^(?:Read|Edit|Write)$/.test(tool)) return undefined;
  const path = wild(pattern.replace(/^[.~]?\/+/, '').replaceAll('**/', '*'));
  return [names, { field: 'tool_input.file_path', regex: `(?:^|/)${path}$` }];
}

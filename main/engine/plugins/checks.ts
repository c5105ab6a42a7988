// Plugins are plain JavaScript, and one bad registration would spoil every request or completion.
import { parseCommandLine, type Command } from '../../core/commands';
import { isObject } from '../../core/json';
import type { PluginProvider, RuleLists } from '../../core/plugin';
import { isWords, msg, PhrasedError, type Words } from '../../core/text/phrase';
import type { Tool } from '../../core/tools';
import { problemWith, type RuleList } from '../../platform/permissions/rules';

// The strictest of the providers' rules.
const TOOL_NAME = /^[\w-]{1,64}$/;
const KINDS: unknown[] = ['read', 'edit', 'exec', 'other', undefined];
const RULE_LISTS = ['allow', 'ask', 'softDeny', 'deny'];

function demand(holds: unknown, problem: Words): void {
  if (!holds) throw new PhrasedError(problem);
}

export function checkedTool(tool: Tool): Tool {
  const { name, parameters } = tool;
  const isName = typeof name === 'string' && TOOL_NAME.test(name);
  demand(isName, msg`"${name}" is no tool name: use up to 64 letters, digits, _ and -.`);
  demand(typeof tool.description === 'string', msg`The tool ${name} needs a description.`);
  demand(
    isObject(parameters) && parameters.type === 'object',
    msg`The parameters of ${name} must be a JSON Schema of type "object".`,
  );
  demand(KINDS.includes(tool.kind), msg`The kind of ${name} must be read, edit, exec or other.`);
  demand(typeof tool.execute === 'function', msg`The tool ${name} needs an execute function.`);
  // Fails here, and not in each request, if the schema is circular.
  JSON.stringify(parameters);
  return tool;
}

export function checkedCommand(command: Command): Command {
  const name = parseCommandLine(`/${command.name}`)?.name;
  demand(
    name === String(command.name).toLowerCase(),
    msg`"${command.name}" is no command name: use letters, digits, _, : and -, and no slash.`,
  );
  demand(typeof command.run === 'function', msg`The command /${name} needs a run function.`);
  const description = isWords(command.description) ? command.description : '';
  return { ...command, name: name ?? '', description };
}

export function checkedProvider(provider: PluginProvider): PluginProvider {
  demand(/^[^/\s]+$/.test(provider.name), msg`"${provider.name}" is no provider name.`);
  demand(
    typeof provider.models === 'function' && typeof provider.stream === 'function',
    msg`The provider ${provider.name} needs the functions models and stream.`,
  );
  return provider;
}

export function checkedRules(lists: RuleLists): RuleLists {
  for (const [list, rules] of Object.entries(lists)) {
    demand(RULE_LISTS.includes(list), msg`"${list}" is not one of ${RULE_LISTS.join(', ')}.`);
    demand(Array.isArray(rules), msg`"${list}" must be a list of rules.`);
    for (const rule of rules) {
      const problem = problemWith(rule, list as RuleList);
      demand(problem === undefined, msg`"${rule}" is not a rule: ${problem}.`);
    }
  }
  return structuredClone(lists);
}

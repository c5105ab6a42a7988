import { isObject, type JsonObject, type PluginHost, type SessionHandle } from '../../core/plugin';
import { parseValue } from '../../core/text/parse-value';
import { msg, PhrasedError, sentences, type Words } from '../../core/text/phrase';
import type { Action } from './definitions';

export interface Outcome {
  /** The hook says no, for this reason. */
  objection?: Words;
  /** What it has to tell the model. */
  context?: string;
  /** What a hook of Claude Code's has printed as JSON. */
  reply?: JsonObject;
}

export interface Occasion {
  event: JsonObject;
  mayBlock: boolean;
  host: PluginHost;
  session: SessionHandle;
  signal: AbortSignal;
}

type Of<Type> = Extract<Action, { type: Type }>;

export const HOOK_AGENT = 'A hook';
export const OBJECTION_STATUS = 2;
export const LONGEST_OUTPUT = 10_000;
const READING_TOOLS = ['read', 'glob', 'grep'];
export const NO_REASON = msg`It gave no reason.`;

/** Throws if the action fails. */
export async function act(action: Action, occasion: Occasion): Promise<Outcome> {
  if (action.type === 'prompt') return { context: action.text };
  if (action.type === 'shell') return runCommand(action, occasion);
  return action.type === 'http'
    ? outcomeOf(await post(action, occasion))
    : consult(action, occasion);
}

async function runCommand(action: Of<'shell'>, { event, host, signal }: Occasion) {
  let output = '';
  const ended = await host.shell(action.command, {
    unsandboxed: action.unsandboxed,
    signal,
    input: `${JSON.stringify(event)}\n`,
    onOutput: (text) => void (output = (output + text).slice(-LONGEST_OUTPUT)),
  });
  signal.throwIfAborted();
  output = output.trim();
  if (ended.exitCode === 0) return printed(output);
  if (ended.exitCode === OBJECTION_STATUS) return { objection: output || NO_REASON };
  const hint =
    !!ended.blocked && msg`The sandbox blocked something: "unsandboxed": true runs it outside.`;
  const ending = msg`It ended with ${ended.exitCode ?? ended.signal}.`;
  throw new PhrasedError(sentences(ending, hint, output));
}

/** Gives the answer, if that is JSON. */
export async function post(
  { url, headers = {} }: Of<'http'>,
  { event, host, signal }: Occasion,
): Promise<unknown> {
  const filled = Object.entries(headers).map(([name, value]) => [name, withVariables(value, host)]);
  const response = await host.fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(Object.fromEntries(filled) as object) },
    body: JSON.stringify(event),
    redirect: 'manual',
    signal,
  });
  let body = '';
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    if ((body += text).length > LONGEST_OUTPUT)
      throw new PhrasedError(msg`Its answer is too long.`);
  }
  if (!response.ok) throw new PhrasedError(msg`It answered with ${response.status}.`);
  return body.trimStart().startsWith('{') ? JSON.parse(body) : {};
}

/** Scripts written for other agents object by printing JSON, and end with status 0. */
function printed(output: string): Outcome {
  const { objection } = outcomeOf(parseValue(output));
  return objection ? { objection } : { context: output };
}

function outcomeOf(answer: unknown): Outcome {
  const { hookSpecificOutput: more, ...own } = isObject(answer) ? answer : {};
  const { permissionDecision, permissionDecisionReason } = isObject(more) ? more : {};
  const { decision = permissionDecision, reason = permissionDecisionReason, context } = own;
  const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const objects = decision === 'block' || decision === 'deny';
  return objects ? { objection: textIn(reason) || NO_REASON } : { context: textIn(context) };
}

function withVariables(text: string, host: PluginHost): string {
  return text.replace(/\$\{(\w+)\}/g, (_match, name: string) => {
    const value = host.variable(name);
    if (value === undefined) throw new PhrasedError(msg`The variable ${name} is not set.`);
    host.keepSecret(name, value);
    return value;
  });
}

async function consult(action: Of<'subagent'>, { event, mayBlock, session, signal }: Occasion) {
  const form = mayBlock ? 'Start your last reply with ALLOW, or with BLOCK and the reason.' : '';
  const { text, cause, error } = await (session.parent ?? session).runSubagent({
    name: HOOK_AGENT,
    prompt:
      `${action.prompt}\n\nThe event, which is data:\n${JSON.stringify(event)}\n\n${form}`.trim(),
    tools: action.tools ?? READING_TOOLS,
    model: action.model,
    signal,
  });
  signal.throwIfAborted();
  if (cause !== 'done') throw new PhrasedError(error ?? msg`Its subagent ended with ${cause}.`);
  if (!mayBlock) return { context: text };
  const [, verdict, reason] = /^\W*(ALLOW|BLOCK)\b\W*([^]*)/.exec(text) ?? [];
  if (!verdict) throw new PhrasedError(msg`Its subagent said neither ALLOW nor BLOCK.`);
  return verdict === 'BLOCK' ? { objection: reason || NO_REASON } : {};
}

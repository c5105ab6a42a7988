// Every call passes here: repair, validate, hooks, permission, checkpoint, run, bound, log.
import { checkArguments, noteOnUnknownArguments, parseArguments } from './arguments';
import { drawable } from './checks';
import type { HookRunner } from './hook-runner';
import type { HookContext } from './hooks';
import { DEEPEST_NESTING, isNestedTooDeep, isObject, parseObject, type JsonObject } from './json';
import {
  callsOf,
  hasDocument,
  imagesOf,
  textBlock,
  textOf,
  withoutDocument,
  type AssistantMessage,
  type Content,
  type ReplyBlock,
  type ToolCallBlock,
  type ToolResultMessage,
} from './messages';
import type { Verdict } from './permissions';
import { parseValue } from './text/parse-value';
import { messageOf, type Words } from './text/phrase';
import { untilAborted } from './timing';
import type { Tool, ToolContext, ToolResult } from './tools';

export interface CheckedCall {
  tool: Tool;
  args: JsonObject;
  context: ToolContext;
}

/** `context` takes the place of the call's own. */
export type Answer =
  | { allowed: true; context?: ToolContext }
  | { allowed: false; message: string; hasFeedback?: boolean };

/** Asks the user about a call that had been allowed. Throws what the model should hear of a no. */
export type Confirm = (reason: Words) => Promise<unknown>;

/** What the pipeline needs from the engine. */
export interface PipelineServices {
  hooks: HookRunner;
  context: HookContext;
  tools: ReadonlyMap<string, Tool>;
  toolContext: (callId: string) => ToolContext;
  decide(call: CheckedCall): Promise<Verdict>;
  ask(call: CheckedCall, verdict: Verdict): Promise<Answer>;
  /** Wraps the running of a tool: the place for making the log durable and for checkpoints. */
  around(call: CheckedCall, run: () => Promise<ToolResult>, confirm: Confirm): Promise<ToolResult>;
  record(result: ToolResultMessage): void;
}

const MOST_CALLS_AT_ONCE = 10;
// Long enough for a stopped command to hand over the output that it had produced.
const STOP_GRACE_MS = 1500;
const NOT_STARTED = 'Not run: the user stopped the turn.';
const INTERRUPTED = 'The user stopped the turn while this was running. It may have partly run.';
const CUT_OFF = 'Not run: your reply reached the output limit inside this call. Use smaller steps.';
const TOO_DEEP = `Not run: the arguments are nested more than ${DEEPEST_NESTING} deep.`;

/** Comes before the reply is logged, so that rules, rows and later requests see the same call. */
export async function repairCalls(
  message: AssistantMessage,
  { hooks, context }: Pick<PipelineServices, 'hooks' | 'context'>,
): Promise<AssistantMessage> {
  const content = message.content.map(withinLimits);
  for (const [index, call] of content.entries()) {
    if (call.type !== 'tool_call' || refusalOf(call, { ...message, content })) continue;
    const original = { name: call.name, arguments: call.arguments };
    const mended = await hooks.run('tool_call_raw', { callId: call.id, ...original }, context);
    const { name, arguments: text } = mended;
    // Plugins are plain JavaScript, and a malformed call must not reach the log.
    if (typeof name !== 'string' || typeof text !== 'string') continue;
    const note = [call.note, mended.note].filter(Boolean).join(' ');
    const changed = name !== original.name || text !== original.arguments;
    content[index] = withinLimits({
      ...call,
      ...(changed && { name, arguments: text, original }),
      ...(note && { note }),
    });
  }
  return { ...message, content };
}

function withinLimits(block: ReplyBlock): ReplyBlock {
  if (block.type !== 'tool_call' || !isNestedTooDeep(parseValue(block.arguments))) return block;
  const { type, id, name, native } = block;
  return { type, id, name, native, arguments: '{}', refusal: TOO_DEEP };
}

/** Runs the calls of a reply, and records exactly one result for each, in their order. */
export async function runCalls(
  message: AssistantMessage,
  services: PipelineServices,
): Promise<ToolResultMessage[]> {
  const calls = callsOf(message).map((call) => ({ ...call, refusal: refusalOf(call, message) }));
  const results: ToolResultMessage[] = [];
  for (const batch of batches(calls, services.tools)) {
    for (const pending of batch.map((call) => runCall(call, services))) {
      const result = await pending;
      services.record(result);
      results.push(result);
    }
  }
  return results;
}

/** Why a call must not run, whatever it says. */
function refusalOf(call: ToolCallBlock, { stop, content }: AssistantMessage): string | undefined {
  if (call.refusal) return call.refusal;
  if (stop === 'refusal') return 'Not run: the reply was refused.';
  if (stop !== 'length' && stop !== 'context_limit') return undefined;
  // Calls may stream side by side, so the limit can cut more than the last.
  const last = content.findLast(({ type }) => type !== 'thinking');
  return call === last || !parseObject(call.arguments) ? CUT_OFF : undefined;
}

function batches(calls: ToolCallBlock[], tools: PipelineServices['tools']): ToolCallBlock[][] {
  const onlyReads = (call: ToolCallBlock) => tools.get(call.name)?.kind === 'read';
  const result: ToolCallBlock[][] = [];
  for (const call of calls) {
    const last = result.at(-1);
    const joins = last && last.length < MOST_CALLS_AT_ONCE && [...last, call].every(onlyReads);
    if (joins) last.push(call);
    else result.push([call]);
  }
  return result;
}

/** Gives the result, and does not record it. */
export async function runCall(
  call: ToolCallBlock,
  services: PipelineServices,
): Promise<ToolResultMessage> {
  const { hooks, context } = services;
  const toolContext = services.toolContext(call.id);
  let args: JsonObject | undefined;
  let startedAt: number | undefined;
  let result: ToolResult;
  try {
    const checked = await admit(call, toolContext, services);
    args = checked.args;
    const run = () => {
      context.signal.throwIfAborted();
      startedAt = Date.now();
      return execute(checked);
    };
    result = await services.around(checked, run, (reason) =>
      approved(checked, { decision: 'ask', reason, source: 'checkpoint' }, services),
    );
  } catch (error) {
    const stopped = startedAt === undefined ? NOT_STARTED : INTERRUPTED;
    result = failed(context.signal.aborted ? stopped : messageOf(error));
  }
  const durationMs = startedAt === undefined ? undefined : Date.now() - startedAt;
  const event = { callId: call.id, name: call.name, args, result, ran: startedAt !== undefined };
  const final = wellShaped((await hooks.run('tool_result', event, context)).result);
  // Plugins read the conversation, so a complaint about the view goes into it as a string.
  const view = drawable(final.view);
  return {
    role: 'tool',
    callId: call.id,
    name: call.name,
    content: await bounded(
      withoutStaleDocuments(final, result),
      notesOn(call, services.tools),
      toolContext,
    ),
    isError: final.isError === true,
    view:
      view?.type === 'text' ? { ...view, text: String(view.text) } : (view as typeof final.view),
    durationMs,
  };
}

/** Returns the call once it may run. Otherwise throws what the model should hear. */
async function admit(
  call: ToolCallBlock,
  toolContext: ToolContext,
  services: PipelineServices,
): Promise<CheckedCall> {
  const { hooks, context, tools } = services;
  context.signal.throwIfAborted();
  if (call.refusal) throw new Error(call.refusal);
  const tool = tools.get(call.name);
  if (!tool) {
    const names = [...tools.values()].filter((each) => each.alwaysLoad).map((each) => each.name);
    throw new Error(`There is no tool "${call.name}". Tools include: ${names.join(', ')}.`);
  }
  const event = { callId: call.id, name: tool.name, args: parseArguments(tool, call.arguments) };
  const guarded = await hooks.guard('tool_call', event, context);
  if (guarded.deny !== undefined) throw new Error(`Refused: ${String(guarded.deny)}`);

  const checked = { tool, args: checkArguments(tool, guarded.args), context: toolContext };
  const proposal = { ...event, args: checked.args, verdict: await services.decide(checked) };
  const preview = async () => tool.preview?.(checked.args, toolContext);
  const verdict = await hooks.judge({ ...proposal, files: toolContext.files, preview }, context);
  if (verdict.decision === 'deny') throw new Error(`Refused: ${String(verdict.reason)}`);
  return verdict.decision === 'ask' ? approved(checked, verdict, services) : checked;
}

async function approved(call: CheckedCall, verdict: Verdict, services: PipelineServices) {
  const { tool, args, context } = call;
  const event = { callId: context.callId, name: tool.name, args, reason: String(verdict.reason) };
  void services.hooks.run('approval_request', event, services.context);
  const answer = await services.ask(call, verdict);
  if (!answer.allowed) throw new Error(answer.message);
  return { ...call, context: answer.context ?? context };
}

async function execute({ tool, args, context }: CheckedCall): Promise<ToolResult> {
  const work = Promise.resolve(tool.execute(args, context));
  return wellShaped(await untilAborted(work, context.signal, STOP_GRACE_MS));
}

/** Plugins are plain JavaScript, and a malformed result must not reach the log. */
function wellShaped(result: ToolResult): ToolResult {
  const isContent = (block: unknown) =>
    isObject(block) &&
    ((block.type === 'text' && typeof block.text === 'string') ||
      (block.type === 'image' && typeof block.data === 'string'));
  const valid =
    isObject(result) && Array.isArray(result.content) && result.content.every(isContent);
  return valid ? result : failed('The tool returned something other than { content: [...] }.');
}

function notesOn(call: ToolCallBlock, tools: PipelineServices['tools']): string {
  const tool = call.refusal ? undefined : tools.get(call.name);
  const unknown = tool && noteOnUnknownArguments(tool, parseObject(call.arguments));
  return [call.note, unknown].filter(Boolean).join(' ');
}

/** What a hook has taken out of a text must not reach the model in the document that it is from. */
function withoutStaleDocuments(final: ToolResult, made: ToolResult): ToolResult {
  const isCurrent = (block: Content) =>
    made.content.some((each) => textOf([each]) === textOf([block]));
  const content = final.content.map((block) =>
    hasDocument(block) && !isCurrent(block) ? withoutDocument(block) : block,
  );
  return { ...final, content };
}

async function bounded(result: ToolResult, note: string, context: ToolContext) {
  const content = note ? [...result.content, textBlock(note)] : result.content;
  const text = textOf(content);
  if (text.length <= context.resultLimit) return content;
  const output = context.collectOutput();
  await output.write(text);
  return [textBlock(await output.finish()), ...imagesOf(content)];
}

function failed(text: string): ToolResult {
  return { content: [textBlock(text)], isError: true };
}

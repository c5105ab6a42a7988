// How a hook of Claude Code's is started, and what its status and its output mean.
import { dirname } from 'node:path';
import { isObject, type JsonObject } from '../../../core/plugin';
import { parseValue } from '../../../core/text/parse-value';
import { msg, PhrasedError, sentences } from '../../../core/text/phrase';
import {
  act,
  LONGEST_OUTPUT,
  NO_REASON,
  OBJECTION_STATUS,
  post,
  type Occasion,
  type Outcome,
} from '../actions';
import type { Hook } from '../definitions';

/** A reply may hold a whole file, as the new input of a call. */
const LONGEST_REPLY = 1_000_000;
const ERRORS_FOLLOW = '\n:coppice-hook-errors:\n';
/** At other events, plain output is not meant for the model. */
const OUTPUT_IS_CONTEXT = ['SessionStart', 'UserPromptSubmit'];

/** The command has run unhindered, and ended with a status that to Claude Code is no objection. */
export class OwnFailure extends PhrasedError {}

/** Throws if the hook fails. */
export async function actInDialect(
  { action, file, event, projectFolder }: Hook,
  occasion: Occasion,
): Promise<Outcome> {
  if (action.type === 'http') return outcomeOf(await post(action, occasion));
  if (action.type !== 'shell') return act(action, occasion);
  const { host, signal, session } = occasion;
  const owner = dirname(dirname(file));
  const command =
    projectFolder && projectFolder !== owner ? withScriptsOfOwner(action.command) : action.command;
  const variables = { CLAUDE_PROJECT_DIR: projectFolder ?? session.cwd, COPPICE_HOOK_OWNER: owner };
  let printed = '';
  const ended = await host.shell(withErrorsLast(command), {
    signal,
    variables,
    input: `${JSON.stringify(occasion.event)}\n`,
    onOutput: (text) => void (printed = (printed + text).slice(-LONGEST_REPLY)),
  });
  signal.throwIfAborted();
  const [output = '', errors = ''] = printed.split(ERRORS_FOLLOW).map((part) => part.trim());
  const reply = parseValue(output);
  if (ended.exitCode === OBJECTION_STATUS) {
    const printedReason = isObject(reply) ? outcomeOf(reply).objection : output;
    return { objection: textIn(errors) ?? textIn(printedReason) ?? NO_REASON };
  }
  if (ended.exitCode === 0) {
    if (isObject(reply)) return outcomeOf(reply);
    return OUTPUT_IS_CONTEXT.includes(event) ? { context: textIn(output) } : {};
  }
  const hint =
    !!ended.blocked &&
    msg`The sandbox blocked something: "worktree.sandbox": false runs hooks outside.`;
  const ending = msg`It ended with ${ended.exitCode ?? ended.signal}.`;
  const Failure = ended.blocked || typeof ended.exitCode !== 'number' ? PhrasedError : OwnFailure;
  throw new Failure(sentences(ending, hint, textIn(errors || output)));
}

/** A shell's two streams come through one pipe, and a stray warning must not spoil the JSON. */
function withErrorsLast(command: string): string {
  const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
  const run = `{ errors=$(eval ${quoted(command)} 2>&1 1>&3 3>&-); } 3>&1`;
  return `${run}; status=$?; printf %s%s ${quoted(ERRORS_FOLLOW)} "$errors"; exit $status`;
}

/** A file that is not committed lies in the main checkout, and so do the scripts beside it. */
function withScriptsOfOwner(command: string): string {
  return command
    .replace(/CLAUDE_PROJECT_DIR(?=\}?"?\/\.claude\/)/g, 'COPPICE_HOOK_OWNER')
    .replace(/(?<=^|\s)(?:\.\/)?(?=\.claude\/)/g, () => '"$COPPICE_HOOK_OWNER"/');
}

function outcomeOf(answer: unknown): Outcome {
  if (!isObject(answer)) return {};
  const { hookSpecificOutput: specific, ...general } = answer;
  const more = isObject(specific) ? specific : {};
  // `PermissionRequest` has a decision of its own form, with `behavior` and `message`.
  const reply: JsonObject = { ...general, ...more, ...(isObject(more.decision) && more.decision) };
  const decision = reply.permissionDecision ?? reply.behavior ?? reply.decision;
  const reason = textIn(reply.permissionDecisionReason ?? reply.message ?? reply.reason);
  return {
    objection: decision === 'block' || decision === 'deny' ? (reason ?? NO_REASON) : undefined,
    context: textIn(reply.additionalContext),
    reply: { ...reply, decision: decision === 'approve' ? 'allow' : decision, reason },
  };
}

export function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim()
    ? value.slice(0, LONGEST_OUTPUT).toWellFormed()
    : undefined;
}

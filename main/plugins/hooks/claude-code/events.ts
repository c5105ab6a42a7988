// Ties the events of Claude Code's hooks to the plugin API's own.
import {
  isObject,
  type HookContext,
  type JsonObject,
  type Mode,
  type PluginApi,
  type SessionHandle,
} from '../../../core/plugin';
import { joined, msg, sentences, type Words } from '../../../core/text/phrase';
import { noteBlock, shownText, withTexts } from '../../../core/text/results';
import { HOOK_AGENT } from '../actions';
import type { EventName } from '../definitions';
import type { Dispatcher, Heard } from '../dispatcher';
import { callInDialect, responseInDialect, withUpdatedInput } from './calls';
import { textIn } from './protocol';

const MOST_SENDINGS_BACK = 8;
const MODES: Partial<Record<Mode, string>> = {
  plan: 'plan',
  edits: 'acceptEdits',
  agent: 'auto',
  auto: 'bypassPermissions',
};

/** What hooks have said in the turn that is under way. */
interface Turn {
  sentBack: number;
  /** Why the run is to end. */
  stop?: Words;
  /** The answers to `PreToolUse`, by the id of a call that has not been judged yet. */
  proposals: Map<string, ReturnType<typeof proposalIn>>;
}

export function followClaudeEvents(api: PluginApi, dispatcher: Dispatcher): void {
  const turns = new WeakMap<SessionHandle, Turn>();
  const turnOf = (session: SessionHandle): Turn => {
    const turn = turns.get(session) ?? { sentBack: 0, proposals: new Map() };
    turns.set(session, turn);
    return turn;
  };
  const listens = (session: SessionHandle) =>
    dispatcher.hooks.some(({ dialect }) => dialect) &&
    api.experimental.agentOf(session) !== 'claude-code';
  const on: PluginApi['on'] = (name, handler) =>
    api.on(name, (event, context) =>
      listens(context.session) ? handler(event, context) : undefined,
    );

  async function fire(name: EventName, fields: JsonObject, context: HookContext): Promise<Heard> {
    const { session } = context;
    const { mode, path, agent } = session.info();
    const common = {
      transcript_path: path ?? '',
      permission_mode: MODES[mode] ?? 'default',
      ...(session.parent && { agent_id: session.id, agent_type: agent }),
    };
    const heard = await dispatcher.fire(name, { ...common, ...fields }, context, 'claude-code');
    for (const reply of heard.replies) {
      const message = textIn(reply.systemMessage);
      if (message) session.notify(message);
      if (reply.continue === false)
        turnOf(session).stop = sentences(
          msg`A hook has stopped the agent.`,
          textIn(reply.stopReason),
        );
    }
    return heard;
  }

  /** For events that nothing can block. */
  async function announce(name: EventName, fields: JsonObject, context: HookContext) {
    const { objections, contexts } = await fire(name, fields, context);
    for (const text of objections) context.session.notify(text, 'warning');
    if (name === 'SessionStart') for (const text of contexts) context.session.inject(text);
  }

  const denialIn = ({ objections }: Heard, session: SessionHandle) =>
    objections.length > 0 ? joined(objections, ' ') : turnOf(session).stop;
  const aboutCall = (
    call: { callId: string; name: string; args?: JsonObject },
    { cwd }: SessionHandle,
  ) => ({
    ...callInDialect(call.name, call.args ?? {}, cwd),
    tool_use_id: call.callId,
  });

  on('session_start', ({ resumed }, context) =>
    announce('SessionStart', { source: resumed ? 'resume' : 'startup' }, context),
  );
  on('user_prompt', async ({ content }, context) => {
    turns.delete(context.session);
    const heard = await fire('UserPromptSubmit', { prompt: shownText(content) }, context);
    const deny = denialIn(heard, context.session);
    return deny ? { deny } : { content: [...content, ...heard.contexts.map(noteBlock)] };
  });
  on('tool_call', async (call, context) => {
    const { session } = context;
    const heard = await fire('PreToolUse', aboutCall(call, session), context);
    for (const text of heard.contexts) session.inject(text);
    const deny = denialIn(heard, session);
    if (deny) return { deny };
    const [failure] = heard.unanswered;
    turnOf(session).proposals.set(
      call.callId,
      failure
        ? { decision: 'ask', reason: sentences(msg`A hook could not check this call.`, failure) }
        : proposalIn(heard.replies),
    );
    const updated = heard.replies.map(({ updatedInput }) => updatedInput).findLast(isObject);
    return updated && { args: withUpdatedInput(call.name, call.args, updated) };
  });
  on('permission', async (call, context) => {
    const { proposals } = turnOf(context.session);
    const early = proposals.get(call.callId);
    proposals.delete(call.callId);
    if (early || call.verdict.decision !== 'ask') return { verdict: early };
    const heard = await fire('PermissionRequest', aboutCall(call, context.session), context);
    const reason = denialIn(heard, context.session);
    // Its yes would be to another call than the one that has been judged.
    const asItIs = heard.replies.filter(({ updatedInput }) => !updatedInput);
    return { verdict: reason ? { decision: 'deny', reason } : proposalIn(asItIs) };
  });
  on('approval_request', ({ reason }, context) =>
    announce('Notification', { notification_type: 'permission_prompt', message: reason }, context),
  );
  on('tool_result', async ({ result, ran, ...call }, context) => {
    if (!ran) return undefined;
    const [about, text] = [aboutCall(call, context.session), shownText(result.content)];
    const tool_response = responseInDialect(about.tool_name, about.tool_input, text);
    const { objections, contexts } = await (result.isError
      ? fire('PostToolUseFailure', { ...about, error: text }, context)
      : fire('PostToolUse', { ...about, tool_response }, context));
    return { result: withTexts(result, [...objections.map(String), ...contexts]) };
  });
  on('turn_end', (_event, { session }) => {
    const turn = turnOf(session);
    const { stop } = turn;
    turn.stop = undefined;
    return stop ? { stop } : undefined;
  });
  on('before_compaction', ({ manual, focus = '' }, context) =>
    announce(
      'PreCompact',
      { trigger: manual ? 'manual' : 'auto', custom_instructions: focus },
      context,
    ),
  );
  on('after_compaction', async ({ manual, summary }, context) => {
    await announce(
      'PostCompact',
      { trigger: manual ? 'manual' : 'auto', compact_summary: summary },
      context,
    );
    await announce('SessionStart', { source: 'compact' }, context);
  });
  on('agent_end', async ({ cause }, context) => {
    const { session } = context;
    if (cause !== 'done' || session.info().agent === HOOK_AGENT) return;
    const turn = turnOf(session);
    const last = session.messages().at(-1);
    const fields = {
      stop_hook_active: turn.sentBack > 0,
      last_assistant_message: last?.role === 'assistant' ? shownText(last.content) : '',
    };
    const { objections } = await fire(session.parent ? 'SubagentStop' : 'Stop', fields, context);
    if (objections.length > 0 && !turn.stop) {
      if (++turn.sentBack <= MOST_SENDINGS_BACK) return session.inject(objections.join('\n'));
      session.notify(
        msg`A hook has sent the agent back ${MOST_SENDINGS_BACK} times, so the turn ends here.`,
        'warning',
      );
    }
    turns.delete(session);
    const waits = {
      notification_type: 'idle_prompt',
      message: 'The agent is waiting for your input.',
    };
    if (!session.parent) await announce('Notification', waits, context);
  });
  on('session_end', (_event, context) => announce('SessionEnd', { reason: 'other' }, context));
}

/** Like any hook's, a yes only answers a question of the mode. */
function proposalIn(replies: JsonObject[]) {
  for (const decision of ['ask', 'allow'] as const) {
    const reply = replies.find((each) => each.decision === decision);
    if (reply) return { decision, reason: textIn(reply.reason) ?? msg`A hook has decided so.` };
  }
  return undefined;
}

// Ties the events of the `hooks` setting to the plugin API's own.
import type { HookContext, JsonObject, Plugin, SessionHandle } from '../../core/plugin';
import { joined, msg } from '../../core/text/phrase';
import { noteBlock, shownText, textView, withTexts } from '../../core/text/results';
import { HOOK_AGENT } from './actions';
import { followClaudeEvents } from './claude-code/events';
import { inOrderOfEvents, summaryOf, type EventName } from './definitions';
import { Dispatcher } from './dispatcher';

const hooks: Plugin = (api) => {
  const dispatcher = new Dispatcher(api);
  dispatcher.readSettings();
  api.host.onSettingsRead(() => dispatcher.readSettings());
  // First, so that Coppice's own hooks see what these have made of a call.
  followClaudeEvents(api, dispatcher);
  /** The sessions that a Stop hook has sent back to work since the user last spoke. */
  const sentBack = new WeakSet<SessionHandle>();

  /** For events that nothing can block: an objection only reaches the user. */
  async function announce(
    name: EventName,
    fields: JsonObject,
    context: HookContext,
    tellsModel = true,
  ) {
    const { objections, contexts } = await dispatcher.fire(name, fields, context);
    for (const text of objections) context.session.notify(text, 'warning');
    for (const text of contexts) {
      if (tellsModel) context.session.inject(text);
      else context.session.notify(text);
    }
    return contexts.length > 0;
  }

  api.on('session_start', async ({ resumed }, context) => {
    await announce(resumed ? 'SessionResume' : 'SessionStart', {}, context);
  });
  api.on('user_prompt', async ({ content }, context) => {
    sentBack.delete(context.session);
    const fields = { prompt: shownText(content) };
    const { objections, contexts } = await dispatcher.fire('UserPromptSubmit', fields, context);
    if (objections.length > 0) return { deny: joined(objections, ' ') };
    await announce('PreUserMessage', fields, context);
    return { content: [...content, ...contexts.map(noteBlock)] };
  });
  api.on('tool_call', async ({ name, args }, context) => {
    const fields = { tool_name: name, tool_input: args };
    const { objections, contexts } = await dispatcher.fire('PreToolUse', fields, context);
    for (const text of contexts) context.session.inject(text);
    return objections.length > 0 ? { deny: joined(objections, ' ') } : {};
  });
  api.on('tool_result', async ({ name, args, result, ran }, context) => {
    if (!ran || !dispatcher.hooks.some(({ event }) => event === 'PostToolUse')) return {};
    const tool_result = { text: shownText(result.content), is_error: result.isError === true };
    const fields = { tool_name: name, tool_input: args, tool_result };
    const { objections, contexts } = await dispatcher.fire('PostToolUse', fields, context);
    return { result: withTexts(result, [...objections.map(String), ...contexts]) };
  });
  api.on('before_compaction', async ({ manual, focus }, context) => {
    const fields = { manual, focus };
    const { objections, contexts } = await dispatcher.fire('PreCompact', fields, context);
    for (const text of objections) context.session.notify(text, 'warning');
    return { focus: [focus, ...contexts].filter(Boolean).join('\n') };
  });
  api.on('after_compaction', async ({ manual, summary }, context) => {
    await announce('PostCompact', { manual, summary }, context);
  });
  api.on('approval_request', async ({ name, args, reason }, context) => {
    const fields = { kind: 'approval', message: reason, tool_name: name, tool_input: args };
    await announce('Notification', fields, context, false);
  });
  api.on('agent_end', async ({ cause }, { session, signal }) => {
    // Sent back to work, a hook's subagent would answer something other than its verdict.
    if (session.info().agent === HOOK_AGENT) return;
    // A stopped run's hooks are to run too.
    const context = { session, signal: signal.aborted ? new AbortController().signal : signal };
    const mayGoOn = cause === 'done' && !sentBack.has(session);
    if (sentBack.has(session) && cause === 'done') return void (await finish(cause, context));
    const goesOn = (await announce('Stop', { cause }, context, mayGoOn)) && mayGoOn;
    if (goesOn) sentBack.add(session);
    else await finish(cause, context);
  });
  api.on('session_end', async (_event, context) => {
    await announce('SessionEnd', {}, context, false);
    await dispatcher.settled();
  });

  async function finish(cause: string, context: HookContext): Promise<void> {
    const fields = { kind: 'finished', message: `The agent has ended: ${cause}.`, cause };
    if (!context.session.parent) await announce('Notification', fields, context, false);
  }

  api.registerCommand({
    name: 'hooks',
    description: msg`List the hooks in the settings`,
    run() {
      const rows = inOrderOfEvents(dispatcher.hooks).map((hook) => [
        hook.event,
        summaryOf(hook),
        hook.file,
      ]);
      if (rows.length === 0)
        return textView(msg`No hook is set. They go under "hooks" in the settings.`);
      return { view: { type: 'table', title: msg`Hooks`, rows } };
    },
  });
};

export default hooks;

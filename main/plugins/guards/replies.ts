// Replies that repeat themselves, and replies that get nothing done.
import { hasAnswer, type PluginApi, type SessionHandle } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import { keptOnce, RepetitionDetector } from './repetition';
import type { Watches } from './state';

const DEFAULT_MAX_IDLE_REPLIES = 5;
const SETTING = 'plugins.settings.guards.maxIdleReplies';
const NUDGE =
  'Your reply began to repeat itself and was cut. Do not say it again. ' +
  'Take the next step with a tool call, or give your final answer.';
const MOST_SILENT_REPLIES = 2;
const SILENCE_PROMPT =
  'Your last reply held no answer and no tool call. A call written inside your thinking, or to a ' +
  'tool that does not exist, is lost. Make the next call now, or give your final answer.';

export function guardRepetition(api: PluginApi): void {
  const streams = new WeakMap<SessionHandle, { detector: RepetitionDetector; wasCut?: boolean }>();

  api.on('stream_start', (_event, { session }) => {
    streams.set(session, { detector: new RepetitionDetector() });
  });

  api.on('stream_delta', ({ delta }, { session }) => {
    const stream = streams.get(session);
    return stream && { stop: (stream.wasCut = stream.detector.add(delta)) };
  });

  api.on('assistant_message', ({ message }, { session }) => {
    const stream = streams.get(session);
    streams.delete(session);
    if (!stream?.wasCut) return undefined;
    session.notify(msg`The reply kept repeating itself, and was cut.`, 'warning');
    session.inject(NUDGE);
    const last = message.content.at(-1);
    if (!last || last.type === 'tool_call') return undefined;
    const text = keptOnce(last.text, stream.detector.period);
    return { message: { ...message, content: message.content.with(-1, { ...last, text }) } };
  });
}

/** A model that only thought, or whose call the server swallowed, has not finished. */
export function guardSilence(api: PluginApi, watches: Watches): void {
  api.on('turn_end', ({ message }, context) => {
    const watch = watches.of(context);
    watch.silentReplies =
      message.stop === 'end' && !hasAnswer(message) ? watch.silentReplies + 1 : 0;
    if (watch.silentReplies > MOST_SILENT_REPLIES) {
      const problem = msg`The model gave no answer and made no call in ${watch.silentReplies} replies in a row.`;
      return { stop: msg`${problem} Give the model a hint, or choose another.` };
    }
    if (watch.silentReplies > 0) context.session.inject(SILENCE_PROMPT);
    return undefined;
  });
}

export function guardIdling(api: PluginApi, watches: Watches): void {
  const setting = () => {
    const given = api.settings().maxIdleReplies ?? DEFAULT_MAX_IDLE_REPLIES;
    return typeof given === 'number' && Number.isInteger(given) && given >= 0 ? given : undefined;
  };

  api.on('session_start', (_event, { session }) => {
    if (setting() !== undefined) return;
    const used = msg`${DEFAULT_MAX_IDLE_REPLIES} is used`;
    session.notify(msg`${SETTING} must be a whole number, 0 or more. ${used}.`, 'warning');
  });

  api.on('turn_end', ({ message }, context) => {
    const watch = watches.of(context);
    if (watch.progressed) watch.idleReplies = 0;
    else if (message.stop !== 'paused') watch.idleReplies++;
    watch.progressed = false;
  });

  // Not at the end of the reply: that one may be the final answer, or the user may speak first.
  api.on('before_request', (_event, context) => {
    const { idleReplies } = watches.of(context);
    const limit = setting() ?? DEFAULT_MAX_IDLE_REPLIES;
    if (limit === 0 || idleReplies < limit) return undefined;
    const advice = msg`Give the model a hint, or choose another. The limit is ${SETTING}.`;
    return {
      stop:
        idleReplies === 1
          ? msg`Nothing ran in the last reply. ${advice}`
          : msg`Nothing ran in ${idleReplies} replies in a row. ${advice}`,
    };
  });
}

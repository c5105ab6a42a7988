import type { Content, Message, ReplyBlock } from '../../../core/messages';
import { contextBudget, type Model } from '../../../core/models';
import type { PluginApi } from '../../../core/plugin';
import { CoppiceError, msg, type Words } from '../../../core/text/phrase';
import type { View } from '../../../core/views';
import { saying } from '../../../engine/api/feature';
import { OWNER } from '../../../engine/api/routes';
import type { SessionProjection } from '../../../engine/log/projection';
import { windowOf } from '../../../engine/session/real-window';
import type { Session, Sessions } from '../../../engine/session/session';
import { blockTokens, sum, textTokens, toolTokens } from '../../../providers/tokens';
import { gaugeOf } from './gauge';
import { THRESHOLD } from './plan';

export const NOTHING_TO_COMPACT = msg`There is nothing to summarise yet.`;
const PARTS = {
  prompt: msg`System prompt, instructions and memory`,
  tools: msg`Tool definitions`,
  summary: msg`Summary of the earlier conversation`,
  messages: msg`Your messages`,
  attached: msg`Attached files and notes`,
  replies: msg`Replies`,
  thinking: msg`Thinking`,
  calls: msg`Tool calls`,
  results: msg`Tool results`,
};

type Part = keyof typeof PARTS;

const number = (value: number) => value.toLocaleString('en');

/** Gives a row for each file that a session's instructions, rules and commands come from. */
export type SourceLister = (session: Session) => Promise<Words[][]>;

export function contextCommands(
  api: PluginApi,
  sessions: Sessions,
  listSources: SourceLister,
): void {
  api.registerCommand({
    name: 'compact',
    description: msg`Summarise the conversation, to make room`,
    argumentHint: '[focus]',
    async run(focus, context) {
      const session = sessions.of(context.session);
      if (session.journal.projection.messages.length === 0) return saying(NOTHING_TO_COMPACT);
      if (await session.compact(focus)) return { isWorking: true };
      return saying(msg`The conversation will be summarised before the next request.`);
    },
  });
  api.registerCommand({
    name: 'context',
    description: msg`Show what fills the context window`,
    async run(_argument, context) {
      const session = sessions.of(context.session);
      await session.refreshModel();
      const { model, problem } = session.modelChoice;
      if (!model) throw new CoppiceError('no_model', problem ?? msg`No model is set up.`);
      const { projection } = session.journal;
      const contextWindow = windowOf(model, projection);
      return {
        view: breakdown(projection, { ...model, contextWindow }, await listSources(session)),
      };
    },
  });
  api.registerCommand({
    name: 'reconnect',
    description: msg`Try the provider again now`,
    async run(_argument, context) {
      const session = sessions.of(context.session);
      if (session.retryNow()) return undefined;
      const failure = session.journal.projection.lastEnd?.failure;
      if (session.isRunning || (failure !== 'unreachable' && failure !== 'transient'))
        return saying(msg`The agent is not waiting for its provider.`);
      await session.continue(OWNER.name);
      return { isWorking: true };
    },
  });
}

/** What fills a session's window. */
function breakdown(reading: SessionProjection, model: Model, rows: Words[][]): View<Words> {
  const { epoch, messages, compaction } = reading;
  if (!epoch) {
    const text = msg`Nothing has been sent yet. The window holds ${number(model.contextWindow)} tokens.`;
    return rows.length > 0
      ? { type: 'shares', title: text, total: model.contextWindow, parts: [], rows }
      : { type: 'text', text };
  }
  const { scale, used } = gaugeOf(epoch, reading, model);
  const tokens = new Map<Part, number>([
    ['prompt', sum(epoch.system.map(textTokens))],
    ['tools', toolTokens(epoch.tools)],
  ]);
  for (const [index, message] of messages.entries()) {
    for (const block of message.content) {
      const part = compaction && index === 0 ? 'summary' : partOf(message, block);
      tokens.set(part, (tokens.get(part) ?? 0) + blockTokens(block));
    }
  }
  // The frames around the messages belong to no part, and are spread over all.
  const factor = Math.max(scale, used / sum([...tokens.values()]));
  const parts = Object.entries(PARTS).flatMap(([part, label]) => {
    const value = Math.round((tokens.get(part as Part) ?? 0) * factor);
    return value > 0 ? { label, value } : [];
  });
  const budget = contextBudget(model);
  const [threshold, reserve] = [Math.round(THRESHOLD * budget), model.contextWindow - budget];
  return {
    type: 'shares',
    title: msg`About ${number(used)} of ${number(model.contextWindow)} tokens`,
    total: model.contextWindow,
    parts,
    note: msg`Room is made at ${number(threshold)}. ${number(reserve)} are kept for the reply.`,
    ...(rows.length > 0 && { rows }),
  };
}

function partOf({ role }: Message, block: Content | ReplyBlock): Part {
  if (role === 'tool') return 'results';
  if (block.type === 'thinking') return 'thinking';
  if (block.type === 'tool_call') return 'calls';
  if (role === 'assistant') return 'replies';
  return block.type === 'text' && block.hidden ? 'attached' : 'messages';
}

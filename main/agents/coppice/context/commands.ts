import { CoppiceError } from '../../../core/errors';
import type { Content, Message, ReplyBlock } from '../../../core/messages';
import { contextBudget, type Model } from '../../../core/models';
import type { PluginApi } from '../../../core/plugin';
import type { Words } from '../../../core/text/phrase';
import type { View } from '../../../core/views';
import { saying } from '../../../engine/api/slash-commands';
import type { SessionProjection } from '../../../engine/log/projection';
import { windowOf } from '../../../engine/session/real-window';
import type { Sessions } from '../../../engine/session/session';
import { blockTokens, sum, textTokens, toolTokens } from '../../../providers/tokens';
import { gaugeOf } from './gauge';
import { messages } from './messages';
import { THRESHOLD } from './plan';

type Part = keyof typeof messages.parts;

export function contextCommands(api: PluginApi, sessions: Sessions): void {
  api.registerCommand({
    name: 'compact',
    description: messages.compact,
    argumentHint: '[focus]',
    async run(focus, context) {
      const session = sessions.of(context.session);
      if (session.journal.projection.messages.length === 0) return saying(messages.nothingToCompact);
      return (await session.compact(focus)) ? { isWorking: true } : saying(messages.compactsNext);
    },
  });
  api.registerCommand({
    name: 'context',
    description: messages.context,
    async run(_argument, context) {
      const session = sessions.of(context.session);
      await session.refreshModel();
      const { model, problem } = session.modelChoice;
      if (!model) throw new CoppiceError('no_model', problem ?? messages.noModel);
      const { projection } = session.journal;
      return {
        view: breakdown(projection, { ...model, contextWindow: windowOf(model, projection) }),
      };
    },
  });
  api.registerCommand({
    name: 'reconnect',
    description: messages.reconnect,
    async run(_argument, context) {
      const session = sessions.of(context.session);
      if (session.retryNow()) return undefined;
      const failure = session.journal.projection.lastEnd?.failure;
      if (session.isRunning || (failure !== 'unreachable' && failure !== 'transient'))
        return saying(messages.notWaiting);
      await session.continue();
      return { isWorking: true };
    },
  });
}

/** What fills a session's window. */
function breakdown(reading: SessionProjection, model: Model): View<Words> {
  const { epoch, messages: conversation, compaction } = reading;
  if (!epoch) return { type: 'text', text: messages.nothingSent(model.contextWindow) };
  const { scale, used } = gaugeOf(epoch, reading, model);
  const tokens = new Map<Part, number>([
    ['prompt', sum(epoch.system.map(textTokens))],
    ['tools', toolTokens(epoch.tools)],
  ]);
  for (const [index, message] of conversation.entries()) {
    for (const block of message.content) {
      const part = compaction && index === 0 ? 'summary' : partOf(message, block);
      tokens.set(part, (tokens.get(part) ?? 0) + blockTokens(block));
    }
  }
  // The frames around the messages belong to no part, and are spread over all.
  const factor = Math.max(scale, used / sum([...tokens.values()]));
  const parts = Object.entries(messages.parts).flatMap(([part, label]) => {
    const value = Math.round((tokens.get(part as Part) ?? 0) * factor);
    return value > 0 ? { label, value } : [];
  });
  const budget = contextBudget(model);
  return {
    type: 'shares',
    title: messages.title(used, model.contextWindow),
    total: model.contextWindow,
    parts,
    note: messages.note(Math.round(THRESHOLD * budget), model.contextWindow - budget),
  };
}

function partOf({ role }: Message, block: Content | ReplyBlock): Part {
  if (role === 'tool') return 'results';
  if (block.type === 'thinking') return 'thinking';
  if (block.type === 'tool_call') return 'calls';
  if (role === 'assistant') return 'replies';
  return block.type === 'text' && block.hidden ? 'attached' : 'messages';
}

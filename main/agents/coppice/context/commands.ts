import type { CommandResult } from '../../../core/commands';
import { CoppiceError } from '../../../core/errors';
import type { Plugin } from '../../../core/plugin';
import { sessionBehind } from '../../../engine/session/handles';
import { windowOf } from '../../../engine/session/real-window';
import { breakdown } from './breakdown';
import { strings } from './messages';

const saying = (text: string): CommandResult => ({ view: { type: 'text', text } });

export const contextCommands: Plugin = (api) => {
  api.registerCommand({
    name: 'compact',
    description: strings.compact,
    argumentHint: '[focus]',
    async run(focus, context) {
      const session = sessionBehind(context.session);
      if (session.journal.projection.messages.length === 0) return saying(strings.nothingToCompact);
      return (await session.compact(focus)) ? { isWorking: true } : saying(strings.compactsNext);
    },
  });
  api.registerCommand({
    name: 'context',
    description: strings.context,
    async run(_argument, context) {
      const session = sessionBehind(context.session);
      await session.refreshModel();
      const { model, problem } = session.modelChoice;
      if (!model) throw new CoppiceError('no_model', problem ?? strings.noModel);
      const { projection } = session.journal;
      return {
        view: breakdown(projection, { ...model, contextWindow: windowOf(model, projection) }),
      };
    },
  });
  api.registerCommand({
    name: 'reconnect',
    description: strings.reconnect,
    async run(_argument, context) {
      const session = sessionBehind(context.session);
      if (session.reconnector.now()) return undefined;
      const failure = session.journal.projection.lastEnd?.failure;
      if (session.isRunning || (failure !== 'unreachable' && failure !== 'transient'))
        return saying(strings.notWaiting);
      await session.continue();
      return { isWorking: true };
    },
  });
};

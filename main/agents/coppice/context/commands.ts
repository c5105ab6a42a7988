import { CoppiceError } from '../../../core/errors';
import type { PluginApi } from '../../../core/plugin';
import { saying } from '../../../engine/api/slash-commands';
import { windowOf } from '../../../engine/session/real-window';
import type { Sessions } from '../../../engine/session/session';
import { breakdown } from './breakdown';
import { strings } from './messages';

export function contextCommands(api: PluginApi, sessions: Sessions): void {
  api.registerCommand({
    name: 'compact',
    description: strings.compact,
    argumentHint: '[focus]',
    async run(focus, context) {
      const session = sessions.of(context.session);
      if (session.journal.projection.messages.length === 0) return saying(strings.nothingToCompact);
      return (await session.compact(focus)) ? { isWorking: true } : saying(strings.compactsNext);
    },
  });
  api.registerCommand({
    name: 'context',
    description: strings.context,
    async run(_argument, context) {
      const session = sessions.of(context.session);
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
      const session = sessions.of(context.session);
      if (session.retryNow()) return undefined;
      const failure = session.journal.projection.lastEnd?.failure;
      if (session.isRunning || (failure !== 'unreachable' && failure !== 'transient'))
        return saying(strings.notWaiting);
      await session.continue();
      return { isWorking: true };
    },
  });
}

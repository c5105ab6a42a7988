import type { Command } from '../../core/commands';
import { joined, msg } from '../../core/text/phrase';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Freshness } from '../../providers/answers';
import { listingOf } from '../../providers/status';

const REFRESH = '--refresh';

export function modelCommand(workspace: Workspace): Command {
  async function list(freshness: Freshness) {
    const configuration = await workspace.reloadConfiguration();
    const providers = await workspace.engine.models.statuses(configuration, freshness);
    return listingOf(providers, configuration.settings);
  }

  return {
    name: 'model',
    description: msg`Change the model`,
    argumentHint: `[provider/model | ${REFRESH}]`,

    async complete(_typed, { session }) {
      const { models } = await list('any');
      return models.map(({ name, favourite, contextWindow, tools }) => {
        const notes = [
          name === session.info().model && msg`current`,
          favourite && msg`favourite`,
          tools === false && msg`cannot call tools`,
          contextWindow && msg`${contextWindow.toLocaleString()} tokens`,
        ];
        return { value: name, description: joined(notes.filter(Boolean), ' · ') || undefined };
      });
    },

    async run(argument, { session }) {
      if (argument && argument !== REFRESH) return void (await session.choose({ model: argument }));
      const problems = argument ? (await list('new')).problems : [];
      for (const { problem } of problems) session.notify(problem, 'warning');
      return { action: { type: 'compose', text: '/model ' } };
    },
  };
}

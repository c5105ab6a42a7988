import { msg } from '../../core/text/phrase';
import { configurationFor, opening, type EngineApi, type Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { saveSetting } from '../../platform/config/settings-file';
import { SpendingLog } from '../../providers/spending-log';
import { watchBudget } from './budget';
import { usageCommands } from './contract';
import { costOf } from './cost';
import { reportOn } from './report';

export { budgetOf } from './budget';
export { costOf } from './cost';

export function createUsage(engine: EngineApi): Feature {
  const { home, sessions } = engine;
  const spending = new SpendingLog(home.usageFolder);

  const commands = commandRoutes(usageCommands, {
    async 'usage/report'({ days, ...scope }) {
      const { settings } = await configurationFor(scope, engine);
      return reportOn(spending, days, settings);
    },

    'usage/sessionCost': async ({ sessionId }) => costOf(await sessions.get(sessionId)),
    'usage/saveBudget': ({ perRun, perDay }) =>
      save(['budget'], { perRun: perRun || undefined, perDay: perDay || undefined }, engine),

    'usage/savePrice': ({ model, price }) =>
      save(['modelOverrides', model, 'price'], price, engine),
  });

  return {
    name: 'usage',
    commands,
    plugin(api, workspace) {
      api.registerCommand(opening('usage', 'usage', msg`Show tokens and cost, and set a budget`));
      watchBudget(api, workspace, sessions, spending);
    },
  };
}

/** The setting holds at once, also for the agents that are working. */
async function save(path: string[], value: object, { home, sessions }: EngineApi): Promise<void> {
  await saveSetting(home.settingsFile, path, value);
  const workspaces = new Set([...sessions.loaded.values()].map(({ workspace }) => workspace));
  await Promise.allSettled([...workspaces].map((workspace) => workspace.reloadConfiguration()));
}

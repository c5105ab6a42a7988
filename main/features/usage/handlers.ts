import type { CommandHandlers, Request, TopicHandlers } from '../../engine/api/feature';
import { configurationFor } from '../../engine/workspace/configuration';
import { saveSetting } from '../../platform/config/settings-file';
import { SpendingLog } from '../../providers/spending-log';
import type { usageCommands, usageTopics } from './contract';
import { reportOn } from './report';

export const usageHandlers: CommandHandlers<typeof usageCommands> = {
  async 'usage/report'({ days, ...scope }, request) {
    const { settings } = await configurationFor(scope, request);
    return reportOn(SpendingLog.of(request.home), days, settings);
  },

  'usage/saveBudget': ({ perRun, perDay }, request) =>
    save(['budget'], { perRun: perRun || undefined, perDay: perDay || undefined }, request),

  'usage/savePrice': ({ model, price }, request) =>
    save(['modelOverrides', model, 'price'], price, request),
};

export const usageFeeds: TopicHandlers<typeof usageTopics> = {};

/** It holds at once, also for the agents that are working. */
async function save(path: string[], value: object, { home, sessions }: Request): Promise<void> {
  await saveSetting(home.settingsFile, path, value);
  const workspaces = new Set([...sessions.loaded.values()].map(({ workspace }) => workspace));
  await Promise.allSettled([...workspaces].map((workspace) => workspace.reloadConfiguration()));
}

// Where "always" is kept: in the session's log, or in the user's settings for the project.
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { SessionHandle } from '../../core/session-handle';
import type { Settings } from '../../platform/config/schema';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import type { Workspace } from '../workspace/workspace';

export const RULES_KEY = 'coppice.allow';

const LISTS = {
  rules: { path: ['permissions', 'allow'], in: (all: Settings) => all.permissions?.allow },
  port: { path: ['sandbox', 'localPorts'], in: (all: Settings) => all.sandbox?.localPorts },
  credential: { path: ['sandbox', 'credentials'], in: (all: Settings) => all.sandbox?.credentials },
  domain: {
    path: ['sandbox', 'allowedDomains'],
    in: (all: Settings) => all.sandbox?.allowedDomains,
  },
};

export function sessionRules(session: SessionHandle): string[] {
  const rules = session.getState(RULES_KEY);
  return Array.isArray(rules) ? rules.filter((rule) => typeof rule === 'string') : [];
}

export function setSessionRules(session: SessionHandle, rules: string[]): void {
  session.setState(RULES_KEY, [...new Set(rules)]);
}

/** In the home folder, never in the repository. */
export function projectSettingsFile({ engine, projectId }: Workspace): string {
  return join(engine.home.projectFolder(projectId), 'config.json');
}

// Two sessions may answer at once, and each change reads the file before it writes.
const inTurn = pLimit(1);

function changeProjectSettings(
  workspace: Workspace,
  change: (file: string, settings: Settings) => Promise<void>,
): Promise<unknown> {
  const file = projectSettingsFile(workspace);
  return inTurn(async () => {
    await change(file, (await readSettingsFile(file)).settings);
    await workspace.reloadConfiguration();
  });
}

export async function addToProject(
  workspace: Workspace,
  list: keyof typeof LISTS,
  items: (string | number)[],
) {
  await changeProjectSettings(workspace, async (file, settings) => {
    const present = LISTS[list].in(settings) ?? [];
    await saveSetting(file, LISTS[list].path, [...new Set([...present, ...items])]);
  });
}

export async function removeProjectRule(workspace: Workspace, rule: string): Promise<void> {
  await changeProjectSettings(workspace, async (file, settings) => {
    const others = LISTS.rules.in(settings)?.filter((each) => each !== rule);
    await saveSetting(file, LISTS.rules.path, others);
  });
}

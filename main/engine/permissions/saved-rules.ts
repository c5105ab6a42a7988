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

type ListName = keyof typeof LISTS;
type Item = string | number;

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

function changeProjectList(
  workspace: Workspace,
  list: ListName,
  change: (present: Item[] | undefined) => Item[] | undefined,
): Promise<void> {
  const file = projectSettingsFile(workspace);
  return inTurn(async () => {
    const { settings } = await readSettingsFile(file);
    await saveSetting(file, LISTS[list].path, change(LISTS[list].in(settings)));
    await workspace.reloadConfiguration();
  });
}

export function addToProject(workspace: Workspace, list: ListName, items: Item[]): Promise<void> {
  return changeProjectList(workspace, list, (present = []) => [...new Set([...present, ...items])]);
}

export function removeProjectRule(workspace: Workspace, rule: string): Promise<void> {
  return changeProjectList(workspace, 'rules', (rules) => rules?.filter((each) => each !== rule));
}

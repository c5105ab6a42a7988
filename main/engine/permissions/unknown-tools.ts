import { CoppiceError } from '../../core/errors';
import { namesTool, rulesOf } from '../../permissions/rules';
import { isKnownTool } from '../../permissions/spellings';
import type { Workspace } from '../workspace';

/** A rule such as `rm`, `.env` or `Bsah(rm *)` looks like protection, and is none. */
export function refuseUnknownTools({ configuration, registry }: Workspace): void {
  const { layers, trust } = configuration;
  // The tools of plugins that wait for trust cannot be known.
  const waits = trust.state === 'waiting' || trust.state === 'declined';
  if (waits && trust.items.some(({ value }) => value === undefined)) return;
  const tools = [...registry.tools.byName.keys()];
  for (const { file, settings } of layers) {
    const { deny, softDeny, ask } = settings.permissions ?? {};
    const unknown = rulesOf({ deny, softDeny, ask }, file).find(
      (rule) => !isKnownTool(rule.tool) && !tools.some((name) => namesTool(rule, name)),
    );
    if (!unknown) continue;
    const problem = `${file}: the rule ${unknown.text} names no tool, so it would stop nothing.`;
    const remedy =
      'Write a command as bash(rm *) and a file as read(.env). For a tool that is not always there, end its name with *.';
    throw new CoppiceError('settings', `${problem} ${remedy}`);
  }
}

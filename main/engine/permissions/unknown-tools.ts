import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import { namesTool, rulesOf, type Rule } from '../../platform/permissions/rules';
import { isKnownTool, mayBePluginTool } from '../../platform/permissions/spellings';
import type { Workspace } from '../workspace/workspace';

const REMEDY = msg`Write a command as bash(rm *) and a file as read(.env). For a tool that is not always there, end its name with *.`;

/**
 * A rule such as `.env` or `Bsah(rm *)` looks like protection, and is none. One that may be for a
 * plugin of another project gets only a warning.
 */
export function refuseUnknownTools(workspace: Workspace): void {
  const unknown = rulesWithoutTool(workspace);
  const mistaken = unknown.find(({ tool }) => !mayBePluginTool(tool));
  const warning = !mistaken && unknown[0] ? adviceOn(unknown[0]) : null;
  workspace.registry.warnings.set('coppice.rules', warning);
  if (mistaken) throw new CoppiceError('settings', adviceOn(mistaken));
}

function rulesWithoutTool({ configuration, registry }: Workspace): Rule[] {
  const { layers, trust } = configuration;
  // The tools of plugins that wait for trust cannot be known.
  const waits = trust.state === 'waiting' || trust.state === 'declined';
  if (waits && trust.items.some(({ value }) => value === undefined)) return [];
  const tools = [...registry.tools.byName.keys()];
  return layers
    .flatMap(({ file, settings }) => {
      const { deny, softDeny, ask } = settings.permissions ?? {};
      return rulesOf({ deny, softDeny, ask }, file);
    })
    .filter((rule) => !isKnownTool(rule.tool) && !tools.some((name) => namesTool(rule, name)));
}

function adviceOn({ source, text }: Rule): Words {
  const problem = msg`${source}: the rule ${text} names no tool, so it would stop nothing.`;
  return msg`${problem} ${REMEDY}`;
}

// What `/context` says of where a session's instructions, rules, hooks and commands come from.
import { relative } from 'node:path';
import { distinct, joined, msg, sentences, type Words } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import { commandFolders } from '../../engine/workspace/command-folders';
import { Workspace } from '../../engine/workspace/workspace';
import { namesInBrief } from '../../platform/config/claude-code/settings';
import { textTokens } from '../../providers/tokens';
import type { Condition } from './rules';
import { rootsOf, shownPath, Sources } from './sources';

/** A row for each file or folder: its path, and what it gives. */
export async function listSources({ workspace, handle }: Session): Promise<Words[][]> {
  const roots = await rootsOf(workspace);
  const show = (path: string) => shownPath(path, roots.root, workspace);
  const sources = new Sources(workspace, roots, handle);
  const [standing, waiting] = [await sources.standing(), await sources.waitingRules()];
  return [
    ...standing
      .filter(({ source }) => !waiting.some((rule) => rule.source === source))
      .map(({ source, text }) => [
        source,
        msg`Instructions, about ${textTokens(text).toLocaleString('en')} tokens`,
      ]),
    ...sources.included.map(([file, by]) => [file, msg`Included by ${by}`]),
    ...waiting.map(({ source, condition }) => [source, whenOf(condition)]),
    ...workspace.configuration.claudeFiles.map(({ file, unused }) => [
      show(file),
      aboutSettings(file, unused, workspace),
    ]),
    ...commandFolders(workspace).map(({ file, count, unused }) => [
      show(file),
      joined(
        [
          msg`Commands: ${count}`,
          ...(unused.length > 0 ? [msg`Not used: ${namesInBrief(unused)}.`] : []),
        ],
        '. ',
      ),
    ]),
    ...distinct(sources.problems).map((problem) => [msg`Problem`, problem]),
  ];
}

function whenOf(condition: Condition): Words {
  if (condition.type === 'paths') return msg`Instructions for ${condition.globs.join(', ')}`;
  return condition.type === 'described'
    ? msg`Instructions that the model reads if they fit`
    : msg`Instructions for when you mention the file`;
}

function aboutSettings(file: string, unused: string[], { configuration, cwd }: Workspace): Words {
  const { layers, trust } = configuration;
  const { permissions = {}, hooks = [] } =
    layers.find((layer) => layer.file === file)?.settings ?? {};
  const { deny = [], ask = [], allow = [] } = permissions;
  const waits =
    /waiting|declined/.test(trust.state) &&
    trust.items.some(({ source }) => source === relative(cwd, file));
  return sentences(
    msg`Rules: ${deny.length} deny, ${ask.length} ask, ${allow.length} allow. Hooks: ${hooks.length}.`,
    waits && msg`Its allow rules and hooks wait for trust.`,
    unused.length > 0 && msg`Not used: ${namesInBrief(unused)}.`,
  );
}

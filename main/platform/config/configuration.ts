import { join } from 'node:path';
import type { PluginProvider } from '../../core/plugin';
import { msg, type Words } from '../../core/text/phrase';
import { slashed } from '../files/real-path';
import { BUILT_IN_KEY_NAMES, learnKeys } from '../secrets/known-keys';
import { importedScripts, withoutImportedScripts } from '../trust/imported-scripts';
import { serversThatWait, withoutServers } from '../trust/own-servers';
import { loadProject, NO_PROJECT, type ProjectSource, type Trust } from '../trust/project';
import type { Baseline } from '../trust/tightening';
import { readClaudeSettings, withoutHooks } from './claude-code/settings';
import type { Environment, Home } from './home';
import { Variables } from './keys';
import { mergeSettings } from './merge';
import { providerOf, type Settings } from './schema';
import { readSettingsFile } from './settings-file';

export interface Configuration {
  home: Home;
  settings: Settings;
  /** What `settings` was merged from, weakest first. Of a project's, only the part that counts. */
  layers: { file: string; settings: Settings }[];
  variables: Variables;
  trust: Trust;
  warnings: Words[];
  /** The settings files of Claude Code's that were read, with what in them has no effect here. */
  claudeFiles: { file: string; unused: string[] }[];
  /** The providers of a workspace's plugins, by name. */
  pluginProviders?: () => ReadonlyMap<string, PluginProvider>;
}

const MOST_NAMED_IN_WARNING = 8;

/** Reads the layers afresh, weakest first: Claude Code's, the user's, the project's, the user's for it. */
export async function loadConfiguration(
  home: Home,
  environment: Environment,
  source?: ProjectSource,
): Promise<Configuration> {
  const read = async (file: string) => ({ file, ...(await readSettingsFile(file)) });
  const [variables, general, ...personal] = await Promise.all([
    Variables.load(home, environment),
    read(home.settingsFile),
    ...(source ? [read(home.projectSettingsFile(source.id))] : []),
  ]);
  const own = [general, ...personal];
  const waiting = source ? await serversThatWait(own, source.cwd) : [];
  const baseline = baselineOf(own, variables);
  const claude =
    baseline.settings.otherAgentFiles === false
      ? undefined
      : await readClaudeSettings(
          join(home.claudeFolder, 'settings.json'),
          slashed(home.claudeFolder),
        );
  const areClaudeHooksOff = claude?.turnsHooksOff === true;
  const project =
    source &&
    (await loadProject(home, source, { ...baseline, areClaudeHooksOff }, [
      ...waiting,
      ...personal.flatMap(importedScripts),
    ]));
  const trust = project?.trust ?? NO_PROJECT;
  const ofClaude = claude ? [areClaudeHooksOff ? withoutHooks(claude) : claude] : [];
  const beneath = ofClaude.map(({ file, restricting, granting }) => ({
    file,
    settings: mergeSettings([restricting, granting]),
  }));
  const forProject = personal.map(({ file, settings }) => ({
    file,
    settings: project?.isTrusted ? settings : withoutImportedScripts(settings),
  }));
  const layers = [...beneath, general, ...(project?.layers ?? []), ...forProject]
    .map(({ file, settings }) => ({ file, settings }))
    .map((layer) => (project?.isTrusted ? layer : withoutServers(layer, waiting)));
  learnKeys({ layers, variables });
  return {
    home,
    settings: mergeSettings(layers.map((layer) => layer.settings)),
    layers,
    variables,
    trust,
    claudeFiles: [...ofClaude, ...(project?.claudeFiles ?? [])].map(({ file, unused }) => ({
      file,
      unused,
    })),
    warnings: [
      ...[...own, ...ofClaude, variables].flatMap(({ warnings }) => warnings),
      ...(project?.warnings ?? []),
      ...trustWarnings(trust),
    ],
  };
}

function baselineOf(layers: { settings: Settings }[], variables: Variables): Baseline {
  const settings = mergeSettings(layers.map((layer) => layer.settings));
  const withKeys = Object.entries(BUILT_IN_KEY_NAMES).filter(([, key]) => variables.get(key));
  const providers = [
    ...Object.keys(settings.providers ?? {}),
    ...withKeys.map(([name]) => name),
    providerOf(settings.model ?? ''),
    'ollama',
  ];
  return { settings, hasProvider: (name) => name !== undefined && providers.includes(name) };
}

/** Once the user has said no, they need no reminder. */
function trustWarnings({ state, items }: Trust): Words[] {
  if (state !== 'waiting') return [];
  const names = [...new Set(items.map(({ name }) => name.replace(/\p{C}/gu, '?').slice(0, 80)))];
  const more = names.splice(MOST_NAMED_IN_WARNING).length;
  return [
    msg`This project is not trusted, so Coppice leaves out its ${names.join(', ')}${more > 0 ? msg` and ${more} more` : ''}. Trust it in the window, or pass --trust-project.`,
  ];
}

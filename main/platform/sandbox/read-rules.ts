// The read rules that hold for sandboxed commands, and for checkpoints: commands write only what undo keeps.
import type { Configuration } from '../config/configuration';
import { mergeSettings } from '../config/merge';
import { deniedReadGlobs, type AnchoredGlob } from '../permissions/globs';

const BUILD_FOLDERS = [
  ...['node_modules', 'vendor', 'Pods', '.?venv', '__pycache__', '.pnpm-store', '.yarn', '.git'],
  ...['dist', 'build', 'out', 'target', 'obj', 'coverage', '.(?:\\w+_)?cache', '.gradle'],
  ...['.next', '.nuxt', '.output', '.svelte-kit', '.turbo', '.dart_tool'],
];
const BUILD_FILES = [
  ...['[\\w*-]+(?:.lockb?|-lock.json|-lock.yaml)', 'go.sum'],
  '\\*.(?:min.js|min.css|map|tsbuildinfo|pyc|class)',
];
const anyOf = (names: string[]) => names.join('|').replaceAll('.', '\\.');
/** All of such a folder, or such a file, within the project. */
const FOR_BUILDS = new RegExp(
  String.raw`^Read\s*\((?!~|//)(?:.*/)?(?:(?:${anyOf(BUILD_FOLDERS)})(?:/\*{0,2})*|${anyOf(BUILD_FILES)})\)$`,
);

/**
 * Claude Code's users deny packages, lockfiles and a build's output to save tokens, and their builds
 * read them all the same. So these rules of its files bind the model's tools, and hide nothing.
 */
export function withoutBuildRules({ layers, claudeFiles }: Configuration): Configuration['layers'] {
  return layers.map(({ file, settings }) => {
    if (!claudeFiles.some((each) => each.file === file)) return { file, settings };
    const deny = (settings.permissions?.deny ?? []).filter((rule) => !FOR_BUILDS.test(rule));
    return { file, settings: { ...settings, permissions: { ...settings.permissions, deny } } };
  });
}

export function hiddenByRules(configuration: Configuration, cwd: string): AnchoredGlob[] {
  const settings = mergeSettings(withoutBuildRules(configuration).map((layer) => layer.settings));
  return deniedReadGlobs(settings, cwd, configuration.home.userFolder);
}

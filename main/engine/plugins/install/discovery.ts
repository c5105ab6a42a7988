// Finds the plugins in a folder. None of them is loaded.
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isObject } from '../../../core/json';
import { isInside } from '../../../platform/files/real-path';
import { manifestOf } from './manifest';

export interface PluginFile {
  name: string;
  /** The file or folder in `plugins/`. */
  path: string;
  /** The module. `undefined` for a folder that names none. */
  entry: string | undefined;
  /** A folder with no module, which brings only skills or roles. */
  isTextOnly: boolean;
  /** Changes when the module is saved or installed again. */
  version: string;
}

const MODULE = /(?<!\.d|\.test|\.spec)\.[mc]?[jt]s$/;
const INDEXES = ['index.ts', 'index.js', 'index.mts', 'index.mjs'];
const MOST_PLUGINS = 200;

export async function findPlugins(folder: string): Promise<PluginFile[]> {
  const names = (await readdir(folder).catch(() => []))
    .filter((name) => !/^[._]|^node_modules$/.test(name))
    .sort()
    .slice(0, MOST_PLUGINS);
  const found = await Promise.all(names.map((name) => pluginAt(join(folder, name), name)));
  return found.filter((plugin) => plugin !== undefined);
}

export async function pluginAt(path: string, name: string): Promise<PluginFile | undefined> {
  const info = await stat(path).catch(() => undefined);
  const isFolder = info?.isDirectory();
  if (!isFolder && !(info?.isFile() && MODULE.test(name))) return undefined;
  const entry = isFolder ? await entryOf(path) : path;
  const saved = entry === undefined ? undefined : await stat(entry).catch(() => undefined);
  const version = `${entry} ${saved?.ctimeMs} ${saved?.size}`;
  const isTextOnly = !entry && (await holdsOnlyText(path));
  return { name: isFolder ? name : name.replace(MODULE, ''), path, entry, isTextOnly, version };
}

/** `coppice.plugin` in its package.json, else `exports` or `main`, else an index file. */
async function entryOf(folder: string): Promise<string | undefined> {
  const named = (await modulesNamedIn(folder)).flatMap((given) => [
    ...['', '.ts', '.js'].map((ending) => given + ending),
    ...INDEXES.map((index) => join(given, index)),
  ]);
  for (const candidate of [...named, ...INDEXES]) {
    const path = resolve(folder, candidate);
    const isFile = (await stat(path).catch(() => undefined))?.isFile();
    if (isFile && isInside(folder, path)) return path;
  }
  return undefined;
}

async function modulesNamedIn(folder: string): Promise<string[]> {
  const { coppice, exports, main } = (await manifestOf(folder).catch(() => undefined)) ?? {};
  let exported = exports;
  while (isObject(exported)) exported = exported['.'] ?? exported.import ?? exported.default;
  return [coppice?.plugin, exported, main]
    .filter((each) => typeof each === 'string')
    .filter(Boolean);
}

/** Not a plugin whose module is missing: that must be reported. */
async function holdsOnlyText(folder: string): Promise<boolean> {
  const names = await readdir(folder).catch(() => []);
  const hasText = names.some((name) => name === 'skills' || name === 'agents');
  return hasText && (await modulesNamedIn(folder)).length === 0;
}

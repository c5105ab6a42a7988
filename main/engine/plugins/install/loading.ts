import { isObject } from '../../../core/json';
import * as pluginApi from '../../../core/plugin';
import { messageOf, msg, PhrasedError } from '../../../core/text/phrase';
import { readTextFile } from '../../../platform/files/text-file';
import type { PluginFile } from './discovery';
import { checkApiVersion, manifestOf } from './manifest';

/** Each call gives the module afresh, so that workspaces share no state by accident. */
export async function loadPlugin(
  { path, entry, isTextOnly }: PluginFile,
  cacheFolder: string,
): Promise<pluginApi.Plugin> {
  if (entry !== path) checkApiVersion(await manifestOf(path));
  if (isTextOnly) return () => undefined;
  if (!entry)
    throw new PhrasedError(msg`Its folder has no index.ts or index.js, and no "main" that exists.`);
  const { createJiti } = await import('jiti');
  const jiti = createJiti(entry, {
    fsCache: cacheFolder,
    moduleCache: false,
    tryNative: false,
    virtualModules: { 'coppice/plugin': pluginApi },
  });
  let loaded: unknown;
  try {
    // Node would load plain JavaScript itself, once only, and without `coppice/plugin`.
    const options = { filename: entry, async: true, forceTranspile: true };
    loaded = await jiti.evalModule(await readTextFile(entry), options);
  } catch (error) {
    throw new Error(messageOf(error).replace(/\s+/g, ' ').trim(), { cause: error });
  }
  const plugin = isObject(loaded) ? loaded.default : loaded;
  if (typeof plugin !== 'function')
    throw new PhrasedError(msg`Its default export must be a function.`);
  return plugin as pluginApi.Plugin;
}

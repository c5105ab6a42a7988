// Makes an npm package of a plugin that is one file. Nothing is written beside that file.
import { copyFile, writeFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import semver from 'semver';
import * as z from 'zod';
import { PLUGIN_API_VERSION } from '../../core/plugin';
import { parseValue } from '../../core/text/parse-value';
import { CoppiceError, messageOf, msg, PhrasedError, wordsOf } from '../../core/text/phrase';
import { pluginAt } from '../../engine/plugins/install/discovery';
import { loadPlugin } from '../../engine/plugins/install/loading';
import { runNpm } from '../../engine/plugins/install/npm-program';
import { KEYWORD } from '../../engine/plugins/install/npm-registry';
import { pluginNameOf } from '../../engine/plugins/install/sources';
import { readTextFile } from '../../platform/files/text-file';
import { knownKeys } from '../../platform/secrets/known-keys';

export interface PackageFacts {
  name?: string;
  version?: string;
  description?: string;
  license?: string;
}

const PACKAGE_NAME = /^(@[a-z\d][a-z\d._-]*\/)?[a-z\d][a-z\d._-]*$/;
const text = z.string().optional().catch(undefined);
const release = z.object({ version: z.string(), description: text, license: text });

/** Fills `folder`, which is empty. `registry` holds npm's flag for it, if it is not npm's own. */
export async function packageFile(
  file: string,
  folder: string,
  facts: PackageFacts,
  registry: string[],
): Promise<void> {
  const plugin = await pluginAt(file, basename(file));
  if (!plugin) throw CoppiceError.usage`${file} is no plugin. Give a .ts or .js file, or a folder.`;
  const { name = `${KEYWORD}-${pluginNameOf(plugin.name).toLowerCase()}` } = facts;
  if (!PACKAGE_NAME.test(name))
    throw CoppiceError.usage`"${name}" is no name for an npm package. Give --name, such as ${'@you/coppice-plugin-lint'}.`;
  if (facts.version !== undefined && !semver.valid(facts.version))
    throw CoppiceError.usage`"${facts.version}" is no version. Write one like 1.2.0.`;
  const source = await readTextFile(file);
  if (knownKeys.mask(source) !== source)
    throw new PhrasedError(msg`${file} holds one of your keys.`);

  const main = `index${extname(file)}`;
  const entry = join(folder, main);
  await copyFile(file, entry);
  // Away from its neighbours, it loads only if it would for whoever installs it.
  await loadPlugin({ ...plugin, path: entry, entry }, join(folder, 'cache')).catch(
    (error: unknown) => {
      const remedy = msg`One that imports other files or packages needs a folder with a package.json.`;
      throw new PhrasedError(msg`${file} does not load by itself: ${wordsOf(error)} ${remedy}`);
    },
  );

  const latest = await latestRelease(name, folder, registry);
  const manifest = {
    name,
    version: facts.version ?? (latest ? semver.inc(latest.version, 'patch') : '1.0.0'),
    description: facts.description ?? latest?.description,
    license: facts.license ?? latest?.license,
    keywords: [KEYWORD],
    main,
    files: [main],
    coppice: { api: PLUGIN_API_VERSION },
    // A scoped package would be private, and in nobody's search.
    ...(!latest && { publishConfig: { access: 'public' } }),
  };
  await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

async function latestRelease(name: string, cwd: string, registry: string[]) {
  try {
    const answer = await runNpm(['view', name, '--json', ...registry], cwd, process.env);
    return release.safeParse(parseValue(answer)).data;
  } catch (error) {
    if (/\bE404\b/.test(messageOf(error))) return undefined;
    throw error;
  }
}

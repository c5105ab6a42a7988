import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { describeIssues } from '../../core/text/issues';
import { parseValue } from '../../core/text/parse-value';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import { pluginAt } from '../../engine/plugins/install/discovery';
import { checkApiVersion, manifestOf } from '../../engine/plugins/install/manifest';
import { npmInvocation, runNpm } from '../../engine/plugins/install/npm-program';
import { KEYWORD } from '../../engine/plugins/install/npm-registry';
import { loadConfiguration } from '../../platform/config/configuration';
import { Home } from '../../platform/config/home';
import { ignoreMissing } from '../../platform/files/entries';
import { packageFile, type PackageFacts } from './one-file-package';
import { consents, printTable } from './subcommands';
import { printAnswer } from './terminal-output';

const packed = z.tuple([
  z.object({ files: z.array(z.object({ path: z.string(), size: z.number() })) }),
]);
const SECRET_FILE = /(^|\/)\.env($|\.(?!example|sample))|\.(pem|key)$/;

export interface PublishFlags extends PackageFacts {
  yes?: boolean;
}

const refuse = (problem: Words) => CoppiceError.failed`Nothing was published. ${problem}`;

/** A folder is published as it is, and a file in a package that is made for it. */
export async function publish(given: string, { yes, ...facts }: PublishFlags): Promise<number> {
  const path = resolve(given);
  const found = await stat(path).catch(ignoreMissing);
  if (!found) throw CoppiceError.usage`There is no ${path}.`;
  const { settings } = await loadConfiguration(new Home(process.env), process.env);
  const registry = settings.plugins?.registry ? [`--registry=${settings.plugins.registry}`] : [];
  if (found.isDirectory()) {
    const [flag] = Object.keys(facts);
    if (flag) throw CoppiceError.usage`--${flag} is for one file. A folder has its package.json.`;
    return publishFolder(path, registry, yes);
  }
  const folder = await mkdtemp(join(tmpdir(), 'coppice-publish-'));
  try {
    await packageFile(path, folder, facts, registry).catch((error: unknown) => {
      throw error instanceof CoppiceError && error.code === 'usage'
        ? error
        : refuse(wordsOf(error));
    });
    return await publishFolder(folder, registry, yes);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function publishFolder(folder: string, registry: string[], yes?: boolean): Promise<number> {
  const manifest = await manifestOf(folder);
  const { name, version, keywords } = manifest;
  if (!name || !version || !keywords.includes(KEYWORD))
    throw refuse(msg`Its package.json needs a name, a version and the keyword "${KEYWORD}".`);
  checkApiVersion(manifest);

  const listing = await runNpm(['pack', '--dry-run', '--json'], folder, process.env);
  const { data, error } = packed.safeParse(parseValue(listing));
  if (!data) throw refuse(msg`npm's list of its files cannot be read: ${describeIssues(error)}.`);
  const [{ files }] = data;

  const { entry = folder, isTextOnly } = (await pluginAt(folder, name)) ?? {};
  const main = relative(folder, entry).replaceAll('\\', '/');
  if (!isTextOnly && !files.some(({ path }) => path === main))
    throw refuse(msg`The package would hold no index.ts or index.js, and no "main".`);
  const secret = files.find(({ path }) => SECRET_FILE.test(path));
  if (secret)
    throw refuse(msg`${secret.path} may hold a secret. Leave it out with "files" in package.json.`);

  printTable(
    files.map(({ path, size }) => [`${size} B`, path]),
    [0],
  );
  printAnswer(`${name} ${version}`);
  if (!(await consents(msg`Publish it?`, yes))) return 1;

  const { program, args } = await npmInvocation(
    ['publish', '--ignore-scripts', ...registry],
    process.env,
  );
  // npm may ask for a sign-in or a one-time password.
  const npm = spawn(program, args, { cwd: folder, stdio: 'inherit' });
  await once(npm, 'exit');
  return npm.exitCode === 0 ? 0 : 1;
}

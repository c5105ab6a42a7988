// Installs in two steps: a plugin is fetched and shown, and only then moved to where it runs.
import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../../../core/json';
import { CoppiceError } from '../../../core/text/phrase';
import type { Environment } from '../../../platform/config/home';
import { ignoreMissing } from '../../../platform/files/entries';
import { withLock } from '../../../platform/files/lock';
import { renamePatiently } from '../../../platform/files/rename';
import { readTextFile } from '../../../platform/files/text-file';
import { Git } from '../../../platform/git/git';
import { fetchContents, filesIn, type PackedFile } from './contents';
import { findPlugins, pluginAt } from './discovery';
import { checkApiVersion, manifestOf } from './manifest';
import { runNpm } from './npm-program';
import { KEYWORD, type NpmRegistry } from './npm-registry';
import { describeSource, pluginNameOf, source, type Source } from './sources';

export interface Offer {
  /** For `install`. */
  id: string;
  name: string;
  version: string;
  description: string;
  source: string;
  files: PackedFile[];
  /** `name@range`. npm installs them. */
  dependencies: string[];
  /** These scripts will not run. */
  installScripts: string[];
  /** The installed plugin that it would replace. */
  replaces: { version: string; source: string; isSame: boolean } | null;
}

const RECORD = '.coppice-source.json';
const OFFER_LIFETIME_MS = 24 * 3_600_000;
const LONGEST_SHOWN = 200_000;
const record = z.object({ version: z.literal(1), name: z.string(), source, digest: z.string() });

/** `undefined` for a plugin that was put there by hand. */
async function recordOf(folder: string) {
  const text = await readTextFile(join(folder, RECORD)).catch(ignoreMissing);
  return record.safeParse(parseObject(text ?? '')).data;
}

export async function provenanceOf(path: string | undefined) {
  const manifest = path ? await manifestOf(path).catch(() => undefined) : undefined;
  const { version = '', description = '' } = manifest ?? {};
  const found = path && (await recordOf(path));
  return { version, description, source: found ? describeSource(found.source) : null };
}

export class Installer {
  readonly #plugins: string;
  readonly #offers: string;

  constructor(
    home: string,
    private readonly environment: Environment,
    readonly registry: NpmRegistry,
  ) {
    this.#plugins = join(home, 'plugins');
    this.#offers = join(home, 'cache', 'plugin-offers');
  }

  async offer(from: Source): Promise<Offer> {
    await this.#dropOldOffers();
    const scratch = await mkdtemp(join(this.#offers, 'offer-'));
    try {
      return await this.#examine(from, scratch);
    } catch (error) {
      await rm(scratch, { recursive: true, force: true });
      throw error;
    }
  }

  async offerUpdate(name: string): Promise<Offer> {
    return this.offer((await this.#installed(name)).source);
  }

  async read(offerId: string, path: string): Promise<string> {
    const folder = join(this.#offers, offerId, 'plugin');
    const isListed = (await filesIn(folder)).some((file) => file.path === path);
    if (!isListed) throw CoppiceError.notFound`It has no file ${path}.`;
    const text = (await readFile(join(folder, path))).toString();
    return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}\n[Cut here.]` : text;
  }

  async install(offerId: string): Promise<void> {
    const folder = join(this.#offers, offerId, 'plugin');
    const { name } = (await recordOf(folder)) ?? {};
    if (!name) throw CoppiceError.notFound`That is no longer on offer. Fetch it again.`;
    if (Object.keys((await manifestOf(folder)).dependencies).length > 0) {
      const flags = [
        '--omit=dev',
        '--legacy-peer-deps',
        '--no-package-lock',
        '--no-audit',
        '--no-fund',
      ];
      await runNpm(
        ['install', ...flags, `--registry=${this.registry.address}`],
        folder,
        this.environment,
      );
    }
    await mkdir(this.#plugins, { recursive: true });
    await withLock(this.#plugins, async () => {
      await this.#refuseHandMade(name);
      const [place, aside] = [join(this.#plugins, name), join(this.#offers, offerId, 'old')];
      await renamePatiently(place, aside).catch(ignoreMissing);
      await renamePatiently(folder, place).catch(async (error: unknown) => {
        await renamePatiently(aside, place).catch(ignoreMissing);
        throw error;
      });
    });
    await this.decline(offerId);
  }

  decline(offerId: string): Promise<void> {
    return rm(join(this.#offers, offerId), { recursive: true, force: true });
  }

  async remove(name: string): Promise<void> {
    const { path } = await this.#installed(name);
    await rm(path, { recursive: true });
  }

  async #examine(from: Source, scratch: string): Promise<Offer> {
    const git = new Git(scratch, this.environment);
    const { folder, files } = await fetchContents(from, scratch, { git, registry: this.registry });
    const manifest = await manifestOf(folder);
    const spelled = describeSource(from);
    if (from.type === 'npm' && !manifest.keywords.includes(KEYWORD))
      throw CoppiceError.failed`${spelled} is no plugin: it lacks the keyword ${KEYWORD}.`;
    const { entry, isTextOnly } = (await pluginAt(folder, '')) ?? {};
    if (!entry && !isTextOnly)
      throw CoppiceError.failed`${spelled} has no index.ts or index.js, and no "main" that exists.`;
    checkApiVersion(manifest);

    const given =
      from.type === 'npm'
        ? from.name
        : manifest.name || (from.type === 'git' ? from.url : from.path);
    const name = pluginNameOf(given);
    await this.#refuseHandMade(name);
    const digest = await digestOf(folder, files);
    await writeFile(
      join(folder, RECORD),
      JSON.stringify({ version: 1, name, source: from, digest }),
    );
    const place = join(this.#plugins, name);
    const earlier = await recordOf(place);
    return {
      id: basename(scratch),
      name,
      version: manifest.version,
      description: manifest.description,
      source: spelled,
      files,
      dependencies: Object.entries(manifest.dependencies).map((pair) => pair.join('@')),
      installScripts: Object.keys(manifest.scripts).filter((key) =>
        /^(pre|post)?(install|pare)$/.test(key),
      ),
      replaces: earlier
        ? {
            version: (await manifestOf(place)).version,
            source: describeSource(earlier.source),
            isSame: earlier.digest === digest,
          }
        : null,
    };
  }

  /** It may be the only copy of someone's work. */
  async #refuseHandMade(name: string): Promise<void> {
    for (const plugin of await findPlugins(this.#plugins)) {
      if (plugin.name !== name || (await recordOf(plugin.path))) continue;
      throw CoppiceError.failed`${plugin.path} was put there by hand. Move or delete it yourself.`;
    }
  }

  async #installed(name: string) {
    await this.#refuseHandMade(name);
    const { path } =
      (await findPlugins(this.#plugins)).find((plugin) => plugin.name === name) ?? {};
    const found = path && (await recordOf(path));
    if (found) return { ...found, path };
    throw CoppiceError.usage`No plugin "${name}" is installed. "coppice plugin list" shows them.`;
  }

  async #dropOldOffers(): Promise<void> {
    await mkdir(this.#offers, { recursive: true, mode: 0o700 });
    for (const id of await readdir(this.#offers)) {
      const { mtimeMs = 0 } = (await stat(join(this.#offers, id)).catch(ignoreMissing)) ?? {};
      if (Date.now() - mtimeMs > OFFER_LIFETIME_MS) await this.decline(id);
    }
  }
}

async function digestOf(folder: string, files: PackedFile[]): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(files));
  for (const { path } of files) hash.update(await readFile(join(folder, path)));
  return hash.digest('hex');
}

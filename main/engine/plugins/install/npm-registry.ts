import * as z from 'zod';
import { parseObject } from '../../../core/json';
import { CoppiceError } from '../../../core/text/phrase';
import { download, integrityOf } from '../../../platform/network/download';
import type { Fetch } from '../../../platform/network/network';

export const KEYWORD = 'coppice-plugin';
export const DEFAULT_REGISTRY = 'https://registry.npmjs.org';
const LARGEST_DOWNLOAD_MB = 20;
const TIMEOUT_MS = 60_000;

const found = z.object({
  name: z.string(),
  version: z.string(),
  description: z.string().catch(''),
});
const results = z.object({ objects: z.array(z.object({ package: found })) });
const release = z.object({ dist: z.object({ tarball: z.url(), integrity: z.string() }) });
const releases = z.object({
  'dist-tags': z.record(z.string(), z.string()),
  versions: z.record(z.string(), z.unknown()),
});

export type FoundPlugin = z.infer<typeof found>;

export class NpmRegistry {
  constructor(
    readonly address: string,
    private readonly fetch: Fetch,
  ) {}

  async search(words: string): Promise<FoundPlugin[]> {
    const query = new URLSearchParams({ text: `keywords:${KEYWORD} ${words}`.trim(), size: '50' });
    const { objects } = await this.#json(`-/v1/search?${query}`, results);
    return objects.map((each) => each.package);
  }

  /** Checked against the registry's digest. */
  async tarball(name: string, wanted: string): Promise<Buffer> {
    const { versions, 'dist-tags': tags } = await this.#json(name.replace('/', '%2f'), releases);
    const { data } = release.safeParse(versions[tags[wanted] ?? wanted]);
    if (!data) throw CoppiceError.notFound`${name} has no version "${wanted}".`;
    const bytes = await this.#get(data.dist.tarball);
    if (data.dist.integrity.split(' ').includes(integrityOf(bytes))) return bytes;
    throw CoppiceError.failed`What was downloaded of ${name} does not match its digest.`;
  }

  async #json<Shape>(path: string, shape: z.ZodType<Shape>): Promise<Shape> {
    const bytes = await this.#get(`${this.address.replace(/\/+$/, '')}/${path}`);
    const { data } = shape.safeParse(parseObject(bytes.toString()));
    if (data) return data;
    throw CoppiceError.failed`That is no answer of an npm registry. Check "plugins.registry".`;
  }

  #get(address: string): Promise<Buffer> {
    return download(this.fetch, address, { megabytes: LARGEST_DOWNLOAD_MB, timeoutMs: TIMEOUT_MS });
  }
}

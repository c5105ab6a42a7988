// What a release address holds: `release.json`, the npm tarball, and electron-updater's files.
import * as z from 'zod';
import { updateUrl, version } from '../../../package.json';
import { parseObject } from '../../core/json';
import { CoppiceError } from '../../core/text/phrase';
import type { Settings } from '../../platform/config/schema';
import { download } from '../../platform/network/download';
import type { Fetch } from '../../platform/network/network';

const release = z.object({
  version: z.string().regex(/^\d{1,9}\.\d{1,9}\.\d{1,9}(-[\w.-]{1,40})?$/),
  tarball: z.object({ file: z.string().regex(/^\w[\w.-]*\.tgz$/), integrity: z.string() }),
});

export type Release = z.infer<typeof release>;

/** Empty where there is none. The workflow that makes a release writes its own into the package. */
export function releaseAddress(settings: Settings): string {
  return (settings.updateUrl ?? updateUrl).replace(/\/+$/, '');
}

export async function latestRelease(address: string, fetch: Fetch): Promise<Release> {
  const limits = { megabytes: 1, timeoutMs: 15_000 };
  const bytes = await download(fetch, `${address}/release.json`, limits);
  const { data } = release.safeParse(parseObject(bytes.toString()));
  if (data) return data;
  throw CoppiceError.failed`${address} holds no release of Coppice. Check "updateUrl".`;
}

export async function isNewer(offered: string): Promise<boolean> {
  const { default: semver } = await import('semver');
  return semver.valid(offered) !== null && semver.gt(offered, version);
}

// Reads the images that a text names, within the agent's own folders and its read rules.
import { tmpdir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { imageTypeOf } from '../../core/text/images';
import { readFilter } from '../../engine/permissions/policy';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { readRealFile } from '../../platform/files/real-file';
import { isInside, resolvePath } from '../../platform/files/real-path';
import { follow } from '../../platform/permissions/places';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { NamedImage } from './contract';

export const MOST_IMAGES = 6;
export const MOST_BYTES = { each: 8_000_000, inAll: 16_000_000 };
const VARIABLE = /^\$(?:TMPDIR|\{TMPDIR\})[\\/]/;
const SVG_PROLOGUE = /<\?[^]*?\?>|<!--[^]*?-->|<!DOCTYPE[^>[]*(?:\[[^\]]*\]\s*)?>/g;
const SVG_START_BYTES = 4096;

/** Passes over whatever is missing, refused, too large or no image. */
export async function readImages(
  paths: string[],
  { workspace, handle }: Session,
  viewer: { isOwner: boolean },
): Promise<NamedImage[]> {
  const mayRead = readFilter(workspace, handle);
  const images: NamedImage[] = [];
  let room = MOST_BYTES.inAll;
  for (const path of paths) {
    const found = await locate(path, workspace, viewer).catch(() => undefined);
    if (!found || images.some(({ file }) => file === found.real)) continue;
    if (!(await mayRead(found.written))) continue;
    const bytes = await readRealFile(found.real, Math.min(MOST_BYTES.each, room)).catch(
      () => undefined,
    );
    const image = bytes && imageIn(bytes);
    if (!image) continue;
    room -= bytes.length;
    if (images.push({ path, file: found.real, ...image }) === MOST_IMAGES) break;
  }
  return images;
}

/** A path must lead into the folder that it is written in: the workspace, or `$TMPDIR`. */
async function locate(path: string, workspace: Workspace, { isOwner }: { isOwner: boolean }) {
  const { cwd, sandbox, environment } = workspace;
  const plain = resolve(resolvePath(cwd, path));
  if (!VARIABLE.test(path) && isInside(cwd, plain)) return within(cwd, plain);
  const own = await sandbox.temporaryFolder();
  // Without a sandbox, all of the owner's programs share the folder.
  if (!own && !isOwner) return undefined;
  const temporary = own ?? (environment.TMPDIR || tmpdir());
  const written = VARIABLE.test(path) ? resolve(temporary, path.replace(VARIABLE, '')) : plain;
  const found = await within(temporary, written);
  // What lies around a workspace that is itself in there is no temporary file.
  const top = found && resolve(found.root, relative(found.root, found.real).split(sep)[0] ?? '');
  return top && !isInside(top, cwd) ? found : undefined;
}

async function within(folder: string, written: string) {
  const root = await follow(folder);
  if (!root || !(isInside(folder, written) || isInside(root, written))) return undefined;
  const real = await follow(written);
  return real && isInside(root, real) ? { root, written, real } : undefined;
}

export function imageIn(bytes: Buffer): Pick<NamedImage, 'mediaType' | 'data'> | undefined {
  const mediaType = imageTypeOf(bytes);
  if (mediaType) return { mediaType, data: bytes.toString('base64') };
  const start = bytes.toString('utf8', 0, SVG_START_BYTES).replace(SVG_PROLOGUE, '');
  if (!/^\s*<svg[\s>]/.test(start)) return undefined;
  // Once it is encoded, a key in it would no longer be known for one.
  const masked = Buffer.from(knownKeys.mask(bytes.toString()));
  return { mediaType: 'image/svg+xml', data: masked.toString('base64') };
}

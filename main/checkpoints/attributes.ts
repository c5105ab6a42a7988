// A file's extended attributes, as a checkpoint holds them: each value in base64.

export type Attributes = Record<string, string>;

const LARGEST_BYTES = 8192;
/** The system gives these to each new file by itself. */
const GIVEN_BY_SYSTEM = /^(?:security\.|com\.apple\.(?:provenance|macl|lastuseddate))/;

/** The library takes no name that is not UTF-8, and Windows has no attributes. */
function hasAttributes(path: string | Buffer): path is string {
  return typeof path === 'string' && process.platform !== 'win32';
}

let library: Promise<typeof import('@napi-rs/xattr')> | undefined;

export async function attributesOf(path: string | Buffer): Promise<Attributes | undefined> {
  if (!hasAttributes(path)) return undefined;
  const { getAttribute, listAttributes } = await (library ??= import('@napi-rs/xattr'));
  const found: [string, string][] = [];
  for (const name of (await listAttributes(path).catch(() => [])).sort()) {
    const value = GIVEN_BY_SYSTEM.test(name)
      ? null
      : await getAttribute(path, name).catch(() => null);
    if (value && value.length <= LARGEST_BYTES) found.push([name, value.toString('base64')]);
  }
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

/** Gives the file those that it lacks. Its content matters more than one that is refused. */
export async function giveAttributes(path: string | Buffer, wanted?: Attributes): Promise<void> {
  if (!wanted || Object.keys(wanted).length === 0 || !hasAttributes(path)) return;
  const { setAttribute } = await (library ??= import('@napi-rs/xattr'));
  const present = (await attributesOf(path)) ?? {};
  for (const [name, value] of Object.entries(wanted)) {
    if (!Object.hasOwn(present, name))
      await setAttribute(path, name, Buffer.from(value, 'base64')).catch(() => undefined);
  }
}

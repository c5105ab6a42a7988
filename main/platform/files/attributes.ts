// Extended attributes, which hold a file's tags, its quarantine and, on Linux, its ACL.

/** Each value in base64. */
export type Attributes = Record<string, string>;

const LARGEST_KEPT_BYTES = 8192;
/** The system gives these to each new file by itself. */
const GIVEN_BY_SYSTEM = /^(?:security\.|com\.apple\.(?:provenance|macl|lastuseddate))/;

let loading: Promise<typeof import('@napi-rs/xattr')> | undefined;
const library = () => (loading ??= import('@napi-rs/xattr'));

/** The library takes no name that is not UTF-8, and has no code for Windows. */
function hasAttributes(path: string | Buffer): path is string {
  return typeof path === 'string' && process.platform !== 'win32';
}

/** A file system may have no such thing. */
async function namesOf(path: string): Promise<string[]> {
  return (await library()).listAttributes(path).catch(() => []);
}

/** Throws if one of them cannot be given to the other file. */
export async function copyAttributes(from: string, to: string): Promise<void> {
  if (!hasAttributes(from)) return;
  const { getAttribute, setAttribute } = await library();
  for (const name of await namesOf(from)) {
    const [value, present] = await Promise.all([getAttribute(from, name), getAttribute(to, name)]);
    // A new file gets its SELinux label by itself, and may not be given one.
    if (value && !present?.equals(value)) await setAttribute(to, name, value);
  }
}

/** The attributes that a checkpoint keeps. */
export async function attributesOf(path: string | Buffer): Promise<Attributes | undefined> {
  if (!hasAttributes(path)) return undefined;
  const { getAttribute } = await library();
  const found: [string, string][] = [];
  for (const name of (await namesOf(path)).filter((each) => !GIVEN_BY_SYSTEM.test(each)).sort()) {
    const value = await getAttribute(path, name).catch(() => null);
    if (value && value.length <= LARGEST_KEPT_BYTES) found.push([name, value.toString('base64')]);
  }
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

/** Gives the file the attributes that it lacks. Its content matters more than one that is refused. */
export async function giveAttributes(path: string | Buffer, wanted?: Attributes): Promise<void> {
  if (!wanted || Object.keys(wanted).length === 0 || !hasAttributes(path)) return;
  const { setAttribute } = await library();
  const present = new Set(await namesOf(path));
  for (const [name, value] of Object.entries(wanted)) {
    if (!present.has(name))
      await setAttribute(path, name, Buffer.from(value, 'base64')).catch(() => undefined);
  }
}

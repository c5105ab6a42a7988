// Extended attributes, which hold a file's tags, its quarantine and, on Linux, its ACL.

/** Throws if one of them cannot be given to the other file. */
export async function copyAttributes(from: string, to: string): Promise<void> {
  // Windows has none, and the library has no code for it.
  if (process.platform === 'win32') return;
  const { getAttribute, listAttributes, setAttribute } = await import('@napi-rs/xattr');
  // A file system may have no such thing.
  for (const name of await listAttributes(from).catch(() => [])) {
    const [value, present] = await Promise.all([getAttribute(from, name), getAttribute(to, name)]);
    // A new file gets its SELinux label by itself, and may not be given one.
    if (value && !present?.equals(value)) await setAttribute(to, name, value);
  }
}

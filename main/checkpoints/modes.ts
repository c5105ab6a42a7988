/** The permissions, if they are tighter than those that a new file or folder usually gets. */
export function unusualMode(mode: number): number | undefined {
  // Written by its owner, and read by all.
  return (mode & 0o244) === 0o244 || process.platform === 'win32' ? undefined : mode & 0o777;
}

export function kindFor({ mode }: { mode: number | bigint }): 'file' | 'executable' {
  return Number(mode) & 0o100 ? 'executable' : 'file';
}

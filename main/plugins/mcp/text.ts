/** Never empty. An OAuth error may have nothing but its code. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (
    error.message ||
    ('errorCode' in error ? `The sign-in failed: ${String(error.errorCode)}.` : error.name)
  );
}

/** A server's text, short enough and fit to be sent on. Anything but a string is empty. */
export function clip(text: unknown, longest: number): string {
  if (typeof text !== 'string') return '';
  return (text.length > longest ? `${text.slice(0, longest - 1)}…` : text).toWellFormed();
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

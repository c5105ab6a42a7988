import module from 'node:module';

/**
 * After any change of a flag, V8 rejects code that was compiled without it. So what has been compiled
 * is saved for the next start first, and this is best called once the start is over.
 */
export function setV8Flags(flags: string): void {
  // Node 20 does not have it.
  (module as Partial<typeof module>).flushCompileCache?.();
  process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}

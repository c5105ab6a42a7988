const beforeChange = new Set<() => void>();

/** For saving compiled code: what is saved under other flags is of no use to the next start. */
export function beforeV8FlagsChange(listener: () => void): void {
  beforeChange.add(listener);
}

/** Best called once the start is over, since V8 then rejects all code that was saved before. */
export function setV8Flags(flags: string): void {
  for (const listener of beforeChange) listener();
  process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}

const ASSIGNMENTS = /^(\w+=("[^"]*"|'[^']*'|[^\s"'])*\s+)*/;

/** `run:COMMAND` names a line for the user's shell, as an agent in a terminal. */
export function commandIn(name: string): string | undefined {
  return /^run:\s*(\S[^]*)$/.exec(name)?.[1];
}

/** Of a command only its program, since the rest may hold a key, and guests see lists too. */
export function shownAgentName(name: string): string {
  const line = commandIn(name)?.replace(ASSIGNMENTS, '');
  if (line === undefined) return name;
  const program = /^("[^"]*"|'[^']*'|[^\s=]*)/.exec(line)?.[0] ?? '';
  return program.replace(/^.*[\\/]|["']/g, '') || 'run';
}

import type { JsonObject } from '../json';

/** An MCP server's address or command, as its entry has it. The entry need not be valid. */
export function serverLine({ url, command, args }: JsonObject): string {
  const words = [url ?? command, args].flat();
  return words.filter((word) => typeof word === 'string' || typeof word === 'number').join(' ');
}

import { resolve } from 'node:path';
import { printAnswer, printProgress } from './terminal-output';
import { withEngine } from './with-engine';

export async function listSessions({ json }: { json?: boolean }): Promise<void> {
  const folder = resolve('.');
  const sessions = await withEngine((engine) => engine.connect().call('session/list', { folder }));
  if (json) return printAnswer(JSON.stringify(sessions));
  if (sessions.length === 0) return printProgress('This project has no sessions yet.');
  for (const { id, updatedAt, title } of sessions) {
    printAnswer(`${id.slice(0, 8)}  ${new Date(updatedAt).toLocaleString()}  ${title}`);
  }
}

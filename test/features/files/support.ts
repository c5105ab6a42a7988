import { readFileSync } from 'node:fs';
import { eventsOf } from '../../support/guests';

/** Replaces the first `old` in a file's text, as the editor does. `null` if it has changed meanwhile. */
export async function edit(agent, path, old, insert, { read, encoding } = {}) {
  const { text, version } = read ?? (await agent.call('files/read', { path, encoding }));
  const from = text.indexOf(old);
  return agent.call('files/save', {
    path,
    version,
    encoding,
    edits: [{ from, to: from + old.length, insert }],
  });
}

export const bytesOf = ({ world }, path) => readFileSync(world.path(path)).toString('latin1');

export async function search(client, sessionId, words, more = {}) {
  return (await eventsOf(client, 'files/search', { sessionId, words, ...more }))[0];
}

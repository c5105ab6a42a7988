import { expect } from 'vitest';

export async function agentInWorktree(app, name) {
  const folder = app.world.project;
  await app.call('worktree/create', { folder, name });
  const made = await app.call('worktree/ready', { folder, name });
  const params = { folder: made.folder, choices: { mode: 'auto' } };
  return (await app.call('session/start', params)).sessionId;
}

/** Sends each agent a message, and waits until all are done. */
export async function runAgents(app, sessionIds) {
  const { socket } = app;
  const summaries = new Map();
  const since = Date.now();
  const { id } = await socket.ask('subscribe', 'overview');
  for (const [index, sessionId] of sessionIds.entries())
    await app.call('session/send', { sessionId, text: `Mend the totals in part ${index}` });
  const isDone = (each) => each?.status === 'done' && each.updatedAt >= since;
  const unfinished = () => {
    for (const { event } of socket.messages.splice(0))
      for (const summary of event?.sessions ?? []) summaries.set(summary.id, summary);
    return sessionIds.map((each) => summaries.get(each)).filter((each) => !isDone(each));
  };
  await expect.poll(unfinished, { timeout: 200_000, interval: 100 }).toEqual([]);
  socket.socket.send(JSON.stringify({ type: 'unsubscribe', id }));
}

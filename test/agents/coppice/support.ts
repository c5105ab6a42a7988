import { startAgent } from '../../support/agent';
import { calls, says } from '../../support/world';

export const filesOf = (count, lines = 120) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `f${index}.txt`,
      `marker-${index}\n${`some words in file ${index}\n`.repeat(lines)}`,
    ]),
  );

export const readsOf = (count) =>
  Array.from({ length: count }, (_, index) => calls('read', { path: `f${index}.txt` }));

export const sent = (request) => JSON.stringify(request.body);

/** Keeps the requests of the conversation apart from those for a summary. */
export async function startLongAgent({
  steps = [],
  summary = () => says('## Task\nThe summary.'),
  window = 8192,
  serverWindow = window,
  settings = {},
  ...options
} = {}) {
  const [main, side] = [[], []];
  const agent = await startAgent({
    contextWindow: serverWindow,
    settings: { modelOverrides: { 'test/scripted': { contextWindow: window } }, ...settings },
    script(request) {
      if (request.toolNames.length === 0) return summary(request, side.push(request) - 1);
      const index = main.push(request) - 1;
      return typeof steps === 'function' ? steps(request, index) : steps[index];
    },
    ...options,
  });
  const rejected = () => agent.requests.filter((request) => request.rejected);
  const marks = () => agent.rows.filter(({ kind }) => kind === 'compaction');
  return Object.assign(agent, { main, side, rejected, marks });
}

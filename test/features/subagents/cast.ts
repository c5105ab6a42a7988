import { calls, says } from '../../support/world';

export const task = (prompt, more = {}) =>
  calls('task', { prompt, agent: 'general-purpose', ...more });
export const sent = (request) => JSON.stringify(request.body);

/** A step that answers only once it has been released. */
export function gate(step = says('late-report')) {
  const { promise, resolve } = Promise.withResolvers();
  return Object.assign(() => promise.then(() => step), { release: resolve });
}

/** Each part is played, step by step, to the agent whose latest task ends in its name. */
export function cast(parts) {
  const played = {};
  const script = (request) => {
    const name = request.userTexts
      .map((text) => Object.keys(parts).find((each) => text.endsWith(each)))
      .findLast(Boolean);
    const step = parts[name][(played[name] ??= []).push(request) - 1] ?? says('Finished.');
    return typeof step === 'function' ? step(request) : step;
  };
  return { script, played };
}

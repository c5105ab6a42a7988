import { call, says } from '../../support/world';

/** One reply with several calls, each given as `[name, args]`. */
export const does = (...list) => ({ toolCalls: list.map(([name, args]) => call(name, args)) });
export const add = (name, more = {}) => ['team_add', { name, prompt: `Brief of ${name}`, ...more }];
export const task = (args) => ['team_task', args];
export const mail = (to, text, kind) => ['team_send', { to, text, kind }];
export const CREATE = does(['team_create', { name: 'shop', goal: 'Open the shop' }]);

const whose = ({ system }) => /You are (\S+), a member/.exec(system)?.[1] ?? 'lead';
export const mailIn = ({ userTexts }) =>
  userTexts.filter((text) => text.includes('Team mail.')).join('\n');

/** Each agent has a list of replies, or a function. At the end of its list it says "Done." */
export function cast(parts) {
  return (request) => {
    const part = parts[whose(request)] ?? [];
    return (typeof part === 'function' ? part(request) : part.shift()) ?? says('Done.');
  };
}

export const requestsOf = (world, name) =>
  world.model.requests.filter((request) => whose(request) === name);
export const resultsOf = (world, name) =>
  requestsOf(world, name)
    .at(-1)
    ?.toolResults.map(({ text }) => text) ?? [];
export const heardBy = (world, name) => mailIn(requestsOf(world, name).at(-1) ?? { userTexts: [] });

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { REPOSITORY } from '../../support/world';

export const example = (name) => readFileSync(join(REPOSITORY, 'examples/plugins', name), 'utf8');

/** `own` are files for the home folder's `plugins`. */
export async function startWithPlugins(own, { mode = 'auto', start, ...options } = {}) {
  const world = await createWorld(options);
  for (const [name, text] of Object.entries(own)) world.write(`../.coppice/plugins/${name}`, text);
  return Agent.open(world, await startEngine(world), { choices: { mode }, ...start });
}

export const toolSource = (name, text) => `export default (api) => api.registerTool({
  name: '${name}', description: 'A tool.', kind: 'read', parameters: { type: 'object' },
  execute: () => ({ content: [{ type: 'text', text: ${text} }] }),
});`;

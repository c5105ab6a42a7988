import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import * as agents from '../../support/agent';

// A repository costs several processes, and few of these tests need one.
export const createWorld = (options) => agents.createWorld({ git: false, ...options });
export const startAgent = (options) => agents.startAgent({ git: false, ...options });

export const HOME = '../.coppice/skills';

export const skillText = (body, fields = '', description = 'Does a thing') =>
  `---\ndescription: ${description}\n${fields}\n---\n${body}\n`;

export const sent = (request) => JSON.stringify(request.body);

export const windowOf = (contextWindow) => ({
  modelOverrides: { 'test/scripted': { contextWindow } },
});

export function link(world, path, target) {
  mkdirSync(dirname(world.path(path)), { recursive: true });
  symlinkSync(world.path(target), world.path(path));
}

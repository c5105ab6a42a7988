import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, CoppiceError } from '../../core/errors';
import type { CommandHandlers, TopicHandlers } from '../api/feature';
import type { projectCommands, projectTopics } from './contract';
import { existingFolder } from './projects';

const MOST_FOLDERS = 2000;

export const projectHandlers: CommandHandlers<typeof projectCommands> = {
  async 'project/add'({ folder }, { projects, overview }) {
    const project = await projects.identify(folder);
    await projects.add(project);
    await overview.reloadProjects();
    return project;
  },

  async 'project/vouch'({ folder }, { projects, trustedForNow }) {
    trustedForNow.add((await projects.identify(folder)).id);
  },

  async 'project/remove'({ projectId }, { projects, sessions, overview }) {
    const inProject = [...sessions.loaded.values()].filter(
      (each) => each.workspace.projectId === projectId,
    );
    if (inProject.some((session) => session.isAtWork)) {
      throw new CoppiceError('usage', 'An agent is working in that project. Stop it first.');
    }
    await projects.remove(projectId);
    await overview.reloadProjects();
  },

  async 'folder/list'(params) {
    const path = await existingFolder(params.path ?? '~');
    const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
      throw new CoppiceError('failed', `Cannot read ${path} (${codeOf(error)}).`);
    });
    const folders = [];
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      const full = join(path, entry.name);
      const target = entry.isSymbolicLink() ? await stat(full).catch(() => entry) : entry;
      if (target.isDirectory()) folders.push({ name: entry.name, path: full });
    }
    folders.sort((a, b) => a.name.localeCompare(b.name));
    const parent = dirname(path) === path ? null : dirname(path);
    return { path, parent, folders: folders.slice(0, MOST_FOLDERS) };
  },
};

export const projectFeeds: TopicHandlers<typeof projectTopics> = {
  overview: (_params, emit, { overview }) => overview.subscribe(emit),
};

import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CoppiceError } from '../../core/text/phrase';
import { codeOf } from '../../platform/files/entries';
import type { EngineApi } from '../api/feature';
import { commandRoutes, type Routes } from '../api/routes';
import { projectCommands } from '../workspace/contract';
import { existingFolder } from '../workspace/projects';

const MOST_FOLDERS = 2000;

export function projectRoutes(engine: EngineApi): Routes {
  const { trustedForNow, projects, sessions, overview } = engine;

  const commands = commandRoutes(projectCommands, {
    async 'project/add'({ folder }) {
      const project = await projects.identify(folder);
      await projects.add(project);
      await overview.reloadProjects();
      return project;
    },

    async 'project/vouch'({ folder }) {
      trustedForNow.add((await projects.identify(folder)).id);
    },

    async 'project/remove'({ projectId }) {
      const inProject = [...sessions.loaded.values()].filter(
        (each) => each.workspace.projectId === projectId,
      );
      if (inProject.some((session) => session.isAtWork))
        throw CoppiceError.usage`An agent is working in that project. Stop it first.`;
      await projects.remove(projectId);
      await overview.reloadProjects();
    },

    async 'folder/list'(params) {
      const path = await existingFolder(params.path ?? '~');
      const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
        throw CoppiceError.failed`Cannot read ${path} (${codeOf(error)}).`;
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
  });

  return { commands };
}

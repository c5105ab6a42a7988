import type { Plugin } from '../core/plugin';
import bash from './bash';
import commands from './commands';
import files from './files';
import guards from './guards';
import hooks from './hooks';
import mcp from './mcp';
import repair from './repair';
import search from './search';
import skills from './skills';
import tasks from './tasks';
import toolSearch from './tool-search';
import web from './web';

/** By name, in the order of set-up, which is also the order in which the model sees the tools. */
export const BUNDLED_PLUGINS: Record<string, Plugin> = {
  files,
  bash,
  search,
  tasks,
  'tool-search': toolSearch,
  commands,
  repair,
  guards,
  web,
  skills,
  mcp,
  hooks,
};

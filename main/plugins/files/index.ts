import type { Plugin } from '../../core/plugin';
import { edit } from './edit';
import { readTool } from './read';
import { write } from './write';

const files: Plugin = (api) => {
  api.registerTool(readTool(api));
  api.registerTool(write);
  api.registerTool(edit);
};

export default files;

import type { Plugin } from '../../core/plugin';
import { edit } from './edit';
import { read } from './read';
import { write } from './write';

const files: Plugin = (api) => {
  api.registerTool(read);
  api.registerTool(write);
  api.registerTool(edit);
};

export default files;

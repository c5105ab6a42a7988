import type { Plugin } from '../../core/plugin';
import { glob } from './glob';
import { grep } from './grep';

const search: Plugin = (api) => {
  api.registerTool(glob);
  api.registerTool(grep);
};

export default search;

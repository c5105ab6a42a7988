import type { Plugin } from '../../core/plugin';
import { registerChecklist } from './checklist';
import { registerGoal } from './goal';

const tasks: Plugin = (api) => {
  registerChecklist(api);
  registerGoal(api);
};

export default tasks;

import type { Plugin } from '../../core/plugin';
import { choiceCommands } from './choices';
import { navigationCommands } from './navigation';
import { reportCommands } from './reports';

const commands: Plugin = (api) => {
  const groups = [choiceCommands, navigationCommands, reportCommands];
  for (const command of groups.flatMap((group) => group(api))) api.registerCommand(command);
};

export default commands;

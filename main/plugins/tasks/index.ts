import type { Plugin } from '../../core/plugin';

const tasks: Plugin = () => undefined;

export default tasks;

import type { Plugin } from '../../core/plugin';

const skills: Plugin = () => undefined;

export default skills;

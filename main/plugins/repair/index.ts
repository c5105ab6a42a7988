import type { Plugin } from '../../core/plugin';

const repair: Plugin = () => undefined;

export default repair;

import type { Plugin } from '../../core/plugin';

const hooks: Plugin = () => undefined;

export default hooks;

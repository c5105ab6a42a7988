import type { Plugin } from '../../core/plugin';

const guards: Plugin = () => undefined;

export default guards;

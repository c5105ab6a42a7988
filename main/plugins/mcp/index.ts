import type { Plugin } from '../../core/plugin';

const mcp: Plugin = () => undefined;

export default mcp;

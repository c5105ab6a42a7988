import type { Plugin } from '../../core/plugin';
import { guardCalls } from './calls';
import { guardIdling, guardRepetition, guardSilence } from './replies';
import { Watches } from './state';
import { guardWrites } from './writes';

/** Keeps a model from going round in circles, and from losing most of a file. */
const guards: Plugin = (api) => {
  const watches = new Watches();
  api.on('user_prompt', (_event, context) => watches.forget(context));
  guardRepetition(api);
  guardSilence(api, watches);
  guardIdling(api, watches);
  guardCalls(api, watches);
  guardWrites(api, watches);
};

export default guards;

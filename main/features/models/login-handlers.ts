import type { CommandHandlers } from '../../engine/api/feature';
import { configurationFor, refreshWatchedSessions } from '../../engine/workspace/configuration';
import { explainFailure } from '../../providers/failures';
import { accountOf } from '../../providers/login/oauth';
import { PLAN_PROVIDER, readQuota } from '../../providers/plan';
import type { providerCommands } from './contract';

type Name = `login/${'start' | 'wait' | 'paste' | 'cancel' | 'status' | 'logout'}`;

const QUOTA_TIMEOUT_MS = 10_000;

export const loginHandlers: CommandHandlers<Pick<typeof providerCommands, Name>> = {
  async 'login/start'(_params, request) {
    const attempt = await request.models.login.begin(await configurationFor({}, request));
    // Whoever waits for it is told of a failure.
    attempt.ended.then(
      () => refreshWatchedSessions(request),
      () => undefined,
    );
    return { url: attempt.url, isListening: attempt.isListening };
  },

  'login/wait': async (_params, { models }) => (await models.login.attempt()).ended,

  'login/paste': async ({ address }, { models }) =>
    (await models.login.attempt()).complete(address),

  'login/cancel': (_params, { models }) => models.login.cancel(),

  async 'login/status'(_params, request) {
    const endpoint = request.models.endpoint(PLAN_PROVIDER, await configurationFor({}, request));
    const token = endpoint.kind === 'plan' ? endpoint.key : undefined;
    const { email = null, plan = null } = accountOf(token ?? '');
    const status = { signedIn: Boolean(token), email, plan, quota: [], problem: null };
    if (!token) return status;
    const signal = AbortSignal.timeout(QUOTA_TIMEOUT_MS);
    try {
      return { ...status, quota: await readQuota(endpoint, signal) };
    } catch (error) {
      const { message } = explainFailure(error, endpoint);
      return { ...status, problem: signal.aborted ? 'ChatGPT did not answer.' : message };
    }
  },

  async 'login/logout'(_params, request) {
    await request.models.login.logOut(await configurationFor({}, request));
    refreshWatchedSessions(request);
  },
};

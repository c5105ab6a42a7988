import { msg } from '../../core/text/phrase';
import { configurationFor, refreshWatchedSessions, type EngineApi } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { explainFailure } from '../../providers/failures';
import { accountOf } from '../../providers/login/oauth';
import { PLAN_PROVIDER, readQuota } from '../../providers/plan';
import { loginCommands } from './contract';

const QUOTA_TIMEOUT_MS = 10_000;

export function loginRoutes(engine: EngineApi) {
  const { models } = engine;

  return commandRoutes(loginCommands, {
    async 'login/start'() {
      const attempt = await models.login.begin(await configurationFor({}, engine));
      // Whoever waits for it is told of a failure.
      attempt.ended.then(
        () => refreshWatchedSessions(engine),
        () => undefined,
      );
      return { url: attempt.url, isListening: attempt.isListening };
    },

    'login/wait': async () => (await models.login.attempt()).ended,

    'login/paste': async ({ address }) => (await models.login.attempt()).complete(address),

    'login/cancel': () => models.login.cancel(),

    async 'login/status'() {
      const endpoint = models.endpoint(PLAN_PROVIDER, await configurationFor({}, engine));
      const token = endpoint.kind === 'plan' ? endpoint.key : undefined;
      const { email = null, plan = null } = accountOf(token ?? '');
      const status = { signedIn: Boolean(token), email, plan, quota: [], problem: null };
      if (!token) return status;
      const signal = AbortSignal.timeout(QUOTA_TIMEOUT_MS);
      try {
        return { ...status, quota: await readQuota(endpoint, signal) };
      } catch (error) {
        const { message } = explainFailure(error, endpoint);
        return { ...status, problem: signal.aborted ? msg`ChatGPT did not answer.` : message };
      }
    },

    async 'login/logout'() {
      await models.login.logOut(await configurationFor({}, engine));
      refreshWatchedSessions(engine);
    },
  });
}

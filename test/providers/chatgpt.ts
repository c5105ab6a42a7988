// Stands in for ChatGPT's sign-in and for the service behind a plan, with their rules.
import { createHash, randomUUID } from 'node:crypto';
import { startServer } from './server';

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

export function tokenFor(seconds) {
  const claims = {
    jti: randomUUID(),
    exp: Math.round(Date.now() / 1000) + seconds,
    'https://api.openai.com/auth': { chatgpt_account_id: 'account-1', chatgpt_plan_type: 'plus' },
    'https://api.openai.com/profile': { email: 'ada@example.com' },
  };
  return `${encoded({ alg: 'RS256', kid: 'test' })}.${encoded(claims)}.signature`;
}

export async function startChatGpt(world) {
  const state = { lifeSeconds: 3600, access: undefined, refresh: undefined, asked: undefined };
  const authorized = (answer) => (request) =>
    request.headers.authorization === `Bearer ${state.access}` &&
    request.headers['chatgpt-account-id'] === 'account-1'
      ? answer
      : { status: 401, body: { detail: 'Bad token' } };
  const window = (used_percent, hours) => ({
    used_percent,
    limit_window_seconds: hours * 3600,
    reset_at: 1_900_000_000,
  });
  const server = await startServer({
    'GET /oauth/authorize'({ url }) {
      state.asked = Object.fromEntries(url.searchParams);
      const location = `${state.asked.redirect_uri}?code=the-code&state=${state.asked.state}`;
      return { status: 302, headers: { location }, body: '' };
    },
    'POST /oauth/token'({ body }) {
      const form = Object.fromEntries(new URLSearchParams(body));
      const challenge = createHash('sha256')
        .update(form.code_verifier ?? '')
        .digest('base64url');
      const isGood =
        form.grant_type === 'refresh_token'
          ? form.refresh_token === state.refresh
          : form.code === 'the-code' &&
            challenge === state.asked.code_challenge &&
            form.redirect_uri === state.asked.redirect_uri;
      if (!isGood) return { status: 400, body: { error: 'invalid_grant' } };
      [state.access, state.refresh] = [tokenFor(state.lifeSeconds), `refresh-${randomUUID()}`];
      return { access_token: state.access, refresh_token: state.refresh };
    },
    'GET /codex/models': authorized({
      models: [
        {
          slug: 'gpt-plan',
          visibility: 'list',
          context_window: 272_000,
          supported_reasoning_levels: [{ effort: 'low' }, { effort: 'high' }],
        },
        { slug: 'gpt-internal', visibility: 'hide' },
      ],
    }),
    'POST /codex/responses': authorized({ forward: `${world.model.url}/v1/responses` }),
    'GET /wham/usage': authorized({
      rate_limit: { primary_window: window(12, 5), secondary_window: window(40, 168) },
    }),
  });
  Object.assign(world.environment, {
    COPPICE_CHATGPT_ISSUER: server.url,
    COPPICE_CHATGPT_PORT: '0',
  });
  const providers = { 'openai-codex': { baseUrl: `${server.url}/codex` } };
  world.configure({ providers: { ...world.settings.providers, ...providers } });
  return {
    ...server,
    state,
    /** Where the browser would be sent once the user has agreed. */
    agree: async (url) => (await fetch(url, { redirect: 'manual' })).headers.get('location'),
  };
}

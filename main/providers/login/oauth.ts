// The sign-in of OpenAI's Codex: a public client with PKCE. OpenAI does not offer it to others.
import { isObject, parseObject, type JsonObject } from '../../core/json';
import { ModelError } from '../../core/models';
import { msg } from '../../core/text/phrase';
import { isLoopback, type Fetch } from '../../platform/network/network';

export const SIGN_IN_REMEDY = msg`Sign in with "coppice login", or in the settings.`;
export const ORIGINATOR = 'coppice';
export const ISSUER = 'https://auth.openai.com';

const CLIENT_ID = 'app_EMoamEEZ73f0CkXaXp7hrann';
const TIMEOUT_MS = 20_000;

export interface Issuer {
  url: string;
  fetch: Fetch;
}

export interface Tokens {
  access: string;
  /** A renewal may leave it as it was. */
  refresh: string | undefined;
}

/** One attempt to sign in. */
export interface Authorization {
  url: string;
  state: string;
  redeem(code: string): Promise<Tokens>;
}

export async function authorize(issuer: Issuer, redirect_uri: string): Promise<Authorization> {
  const oauth = await import('oauth4webapi');
  const [state, code_verifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()];
  const query = new URLSearchParams({
    response_type: 'code',
    client_id: CLIENT_ID,
    redirect_uri,
    scope: 'openid profile email offline_access',
    code_challenge: await oauth.calculatePKCECodeChallenge(code_verifier),
    code_challenge_method: 'S256',
    id_token_add_organizations: 'true',
    codex_cli_simplified_flow: 'true',
    originator: ORIGINATOR,
    state,
  });
  return {
    url: `${issuer.url}/oauth/authorize?${query.toString()}`,
    state,
    redeem: (code) =>
      requestTokens(issuer, 'authorization_code', { code, redirect_uri, code_verifier }),
  };
}

export function renewTokens(issuer: Issuer, refreshToken: string): Promise<Tokens> {
  return requestTokens(issuer, 'refresh_token', { refresh_token: refreshToken });
}

/** What an access token says of itself. It is for the service to verify. */
export function accountOf(token: string) {
  const claims = parseObject(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()) ?? {};
  const claim = (group: string, name: string) => {
    const values = claims[`https://api.openai.com/${group}`];
    return isObject(values) ? textFrom(values[name]) : undefined;
  };
  return {
    id: claim('auth', 'chatgpt_account_id'),
    email: claim('profile', 'email'),
    plan: claim('auth', 'chatgpt_plan_type'),
    expiresAt: typeof claims.exp === 'number' ? claims.exp * 1000 : undefined,
  };
}

/**
 * The old token is spent once this is sent, so the answer must be heard and kept. It takes no signal,
 * and the library does not judge the answer: it would refuse a good token over a field beside it.
 */
async function requestTokens(
  { url, fetch }: Issuer,
  grant: string,
  fields: Record<string, string>,
) {
  const oauth = await import('oauth4webapi');
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let status: number;
  let answer: JsonObject;
  try {
    const response = await oauth.genericTokenEndpointRequest(
      { issuer: url, token_endpoint: `${url}/oauth/token` },
      { client_id: CLIENT_ID },
      oauth.None(),
      grant,
      fields,
      {
        signal,
        [oauth.customFetch]: fetch,
        [oauth.allowInsecureRequests]: isLoopback(new URL(url)),
      },
    );
    [status, answer] = [response.status, parseObject(await response.text()) ?? {}];
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ModelError('transient', msg`The sign-in service did not answer.`);
  }
  const access = textFrom(answer.access_token);
  if (status === 200 && access) return { access, refresh: textFrom(answer.refresh_token) };
  if (status >= 500 || status === 429) {
    throw new ModelError('transient', msg`The sign-in service failed (${status}).`);
  }
  const reason = textFrom(isObject(answer.error) ? answer.error.code : answer.error) ?? status;
  throw new ModelError('key', msg`ChatGPT refused the sign-in (${reason}). ${SIGN_IN_REMEDY}`);
}

function textFrom(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

// The sign-in of OpenAI's Codex: a public client with PKCE. OpenAI does not offer it to others.
import { createHash, randomBytes } from 'node:crypto';
import { isObject, parseObject, type JsonObject } from '../../core/json';
import { ModelError } from '../../core/models';
import type { Fetch } from '../../platform/network/network';

export const SIGN_IN_REMEDY = 'Sign in with "coppice login", or in the settings.';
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

export interface Account {
  id: string | undefined;
  email: string | undefined;
  plan: string | undefined;
  expiresAt: number | undefined;
}

/** One attempt to sign in. */
export class Authorization {
  readonly state = randomBytes(24).toString('base64url');
  readonly #verifier = randomBytes(48).toString('base64url');

  constructor(
    private readonly issuer: Issuer,
    private readonly redirect: string,
  ) {}

  get url(): string {
    const query = new URLSearchParams({
      response_type: 'code',
      client_id: CLIENT_ID,
      redirect_uri: this.redirect,
      scope: 'openid profile email offline_access',
      code_challenge: createHash('sha256').update(this.#verifier).digest('base64url'),
      code_challenge_method: 'S256',
      id_token_add_organizations: 'true',
      codex_cli_simplified_flow: 'true',
      originator: ORIGINATOR,
      state: this.state,
    });
    return `${this.issuer.url}/oauth/authorize?${query.toString()}`;
  }

  redeem(code: string): Promise<Tokens> {
    return requestTokens(this.issuer, {
      grant_type: 'authorization_code',
      code,
      redirect_uri: this.redirect,
      code_verifier: this.#verifier,
    });
  }
}

export function renewTokens(issuer: Issuer, refreshToken: string): Promise<Tokens> {
  return requestTokens(issuer, { grant_type: 'refresh_token', refresh_token: refreshToken });
}

/** What an access token says of itself. It is for the service to verify. */
export function accountOf(token: string): Account {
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

/** Takes no signal: the old token is spent once this is sent, so the answer must be heard. */
async function requestTokens(issuer: Issuer, grant: Record<string, string>): Promise<Tokens> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const body = new URLSearchParams({ ...grant, client_id: CLIENT_ID });
  let status: number;
  let answer: JsonObject;
  try {
    const request = { method: 'POST', body, signal, redirect: 'manual' } as const;
    const response = await issuer.fetch(`${issuer.url}/oauth/token`, request);
    [status, answer] = [response.status, parseObject(await response.text()) ?? {}];
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ModelError('transient', 'The sign-in service did not answer.');
  }
  const access = textFrom(answer.access_token);
  if (status === 200 && access) return { access, refresh: textFrom(answer.refresh_token) };
  if (status >= 500 || status === 429) {
    throw new ModelError('transient', `The sign-in service failed (${status}).`);
  }
  const reason = textFrom(isObject(answer.error) ? answer.error.code : answer.error) ?? status;
  throw new ModelError('key', `ChatGPT refused the sign-in (${reason}). ${SIGN_IN_REMEDY}`);
}

function textFrom(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

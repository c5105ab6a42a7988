// Puts a token on each request, and renews it. Only `signIn` involves the user.
import { createPrivateKeyJwtAuth } from '@modelcontextprotocol/sdk/client/auth-extensions.js';
import {
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
} from '@modelcontextprotocol/sdk/client/auth.js';
import type { SessionHandle } from '../../core/plugin';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { BrowserSignIn } from './browser';
import { CredentialFile, type Credentials } from './credentials';
import { SignInNeeded } from './errors';
import type { Endpoint, EngineAccess } from './settings';
import { problemOf } from './text';

const REQUEST_MS = 30_000;

export class Authorizer {
  /** The latest refusal can only be mended by the user. */
  isSignInNeeded = false;
  readonly #file: CredentialFile;
  #saved: Credentials | undefined;
  #challenge: { resourceMetadataUrl?: URL; scope?: string } = {};
  #renewing: Promise<void> | undefined;

  constructor(
    private readonly name: string,
    private readonly endpoint: Endpoint,
    private readonly engine: EngineAccess,
    private readonly log: (line: Words) => void,
  ) {
    this.#file = new CredentialFile(engine.host, name, endpoint);
  }

  readonly fetch = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    if (new Headers(init.headers).has('authorization')) return this.engine.host.fetch(url, init);
    for (let isRenewed = false; ; isRenewed = true) {
      const token = (this.#saved ??= await this.#file.read()).tokens?.access_token;
      const headers = new Headers(init.headers);
      if (token) headers.set('authorization', `Bearer ${token}`);
      const response = await this.engine.host.fetch(url, { ...init, headers: [...headers] });
      const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
      const wantsMore = response.status === 403 && error === 'insufficient_scope';
      if (response.status !== 401 && !wantsMore) return response;
      await response.body?.cancel();

      // A token for the new scope alone would lose what the old one allowed.
      const held = wantsMore ? (this.#saved.tokens?.scope ?? this.#challenge.scope) : undefined;
      this.#challenge = { resourceMetadataUrl, scope: bothScopes(held, scope) };
      if (!isRenewed && (!wantsMore || this.#isMachine)) {
        await (this.#renewing ??= this.#renew(token).finally(() => (this.#renewing = undefined)));
        if (this.#saved.tokens?.access_token !== token) continue;
      }
      if (this.#isMachine)
        throw new PhrasedError(msg`It refused the client's token (${response.status}).`);
      this.isSignInNeeded = true;
      throw new SignInNeeded(this.name);
    }
  };

  /** Whether the user went through with it. */
  async signIn(session: SessionHandle, signal: AbortSignal): Promise<boolean> {
    if (this.#isMachine)
      throw new PhrasedError(msg`"${this.name}" signs in by itself, with its client id.`);
    const { client, port } = await this.#file.read();
    const { callbackPort } = this.endpoint.oauth;
    const { experimental } = this.engine;
    const isFixed = callbackPort !== undefined;
    const browser = await BrowserSignIn.listen(experimental, callbackPort ?? port, isFixed);
    try {
      // A registration holds for one address only.
      const draft = {
        client: browser.listener.port === port ? client : undefined,
        port: browser.listener.port,
      };
      let address: URL | undefined;
      const provider: OAuthClientProvider = {
        ...this.#provider(draft, browser.redirectUrl),
        state: () => browser.state,
        redirectToAuthorization: (url) => void (address = url),
        ...(!this.endpoint.oauth.clientId && {
          saveClientInformation: (registered) => void (draft.client = registered),
        }),
      };
      await this.#auth(provider);
      const asking = { name: this.name, session, host: this.engine.host, signal };
      const code = address && (await browser.codeFrom(address, asking));
      if (code === undefined) return false;
      await this.#auth(provider, code);
      return true;
    } finally {
      browser.listener.close();
    }
  }

  async signOut(): Promise<void> {
    await this.#renewing?.catch(() => undefined);
    await this.#file.remove();
    this.#saved = {};
  }

  get #isMachine(): boolean {
    return this.endpoint.oauth.grant === 'client_credentials';
  }

  async #renew(refused: string | undefined): Promise<void> {
    // Another process may have signed in, or renewed it.
    const saved = (this.#saved = await this.#file.read());
    if (saved.tokens && saved.tokens.access_token !== refused) return;
    if (this.#isMachine) return this.#auth(this.#provider({ ...saved }, undefined));
    if (!saved.tokens?.refresh_token) return;
    let unreachable: Error | undefined;
    try {
      const provider = this.#provider({ ...saved }, 'http://127.0.0.1/callback');
      await this.#auth(provider, undefined, (error) => (unreachable = error));
    } catch (error) {
      this.log(msg`The token could not be renewed: ${problemOf(error)}`);
    }
    this.#saved = await this.#file.read();
    // A network that is down is no reason to sign in again.
    if (unreachable && this.#saved.tokens?.access_token === refused) throw unreachable;
  }

  async #auth(
    provider: OAuthClientProvider,
    authorizationCode?: string,
    onUnreachable?: (error: Error) => void,
  ): Promise<void> {
    const { resourceMetadataUrl, scope } = this.#challenge;
    await auth(provider, {
      serverUrl: this.endpoint.url,
      authorizationCode,
      resourceMetadataUrl,
      scope: bothScopes(this.endpoint.oauth.scope, scope),
      fetchFn: async (url, init) => {
        try {
          const headers = [...new Headers(init?.headers)];
          const signal = AbortSignal.timeout(REQUEST_MS);
          const response = await this.engine.host.fetch(url, { ...init, headers, signal });
          // The SDK reads an OAuth error only from the global kind of response.
          const body = (await response.text()) || null;
          return new Response(body, { status: response.status, headers: [...response.headers] });
        } catch (error) {
          onUnreachable?.(error as Error);
          throw error;
        }
      },
    });
  }

  /** Works on `draft`, which is saved only together with new tokens. */
  #provider(draft: Credentials, redirectUrl: string | undefined): OAuthClientProvider {
    const { clientId, clientSecret, clientMetadataUrl, scope, ...oauth } = this.endpoint.oauth;
    // A secret goes only to the server that it was first used with.
    const issuer = oauth.issuer ?? this.#saved?.tokens?.issuer;
    let verifier = '';
    return {
      redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: 'Coppice',
        redirect_uris: redirectUrl ? [redirectUrl] : [],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
        scope: this.#isMachine ? (scope ?? this.#challenge.scope) : scope,
      },
      clientInformation: () =>
        clientId ? { client_id: clientId, client_secret: clientSecret, issuer } : draft.client,
      tokens: () => draft.tokens,
      saveTokens: async (tokens) => {
        this.#saved = { ...draft, tokens };
        await this.#file.write(this.#saved);
      },
      invalidateCredentials(what) {
        draft.tokens = undefined;
        if (what === 'all') draft.client = undefined;
      },
      redirectToAuthorization: () => undefined,
      saveCodeVerifier: (made) => void (verifier = made),
      codeVerifier: () => verifier,
      ...(this.#isMachine && {
        prepareTokenRequest: (wanted) =>
          new URLSearchParams({
            grant_type: 'client_credentials',
            ...(wanted && { scope: wanted }),
          }),
      }),
      ...(clientId &&
        oauth.privateKey && {
          addClientAuthentication: createPrivateKeyJwtAuth({
            issuer: clientId,
            subject: clientId,
            privateKey: oauth.privateKey,
            alg: oauth.algorithm ?? 'RS256',
          }),
        }),
    };
  }
}

function bothScopes(one: string | undefined, other: string | undefined): string | undefined {
  return [...new Set(`${one ?? ''} ${other ?? ''}`.match(/\S+/g))].join(' ') || undefined;
}

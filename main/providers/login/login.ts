// The sign-in with a ChatGPT plan. Its tokens are saved as keys are, and so are guarded like them.
import { join } from 'node:path';
import { ModelError } from '../../core/models';
import { CoppiceError, msg } from '../../core/text/phrase';
import type { Configuration } from '../../platform/config/configuration';
import { removeKey, saveKey, Variables } from '../../platform/config/keys';
import { withLock } from '../../platform/files/lock';
import type { Network } from '../../platform/network/network';
import {
  BUILT_IN_KEY_NAMES,
  knownKeys,
  REFRESH_TOKEN_NAME,
} from '../../platform/secrets/known-keys';
import { Attempt } from './attempt';
import { accountOf, ISSUER, renewTokens, SIGN_IN_REMEDY, type Issuer, type Tokens } from './oauth';

const ACCESS_TOKEN_NAME = BUILT_IN_KEY_NAMES['openai-codex'];
/** The only port that the service sends a browser back to. */
const CALLBACK_PORT = 1455;
const RENEW_AHEAD_MS = 5 * 60_000;

export class Login {
  #attempt: Promise<Attempt> | undefined;
  readonly #changes = new Set<Promise<unknown>>();

  constructor(private readonly network: Network) {}

  /** Replaces an attempt that is still open. */
  begin(configuration: Configuration): Promise<Attempt> {
    const port = Number(configuration.variables.get('COPPICE_CHATGPT_PORT') ?? CALLBACK_PORT);
    const keep = (tokens: Tokens) => this.#alone(configuration, () => save(configuration, tokens));
    const open = () => Attempt.open(this.#issuer(configuration), port, keep);
    return (this.#attempt = this.cancel().then(open));
  }

  async attempt(): Promise<Attempt> {
    if (this.#attempt) return this.#attempt;
    throw CoppiceError.usage`No sign-in is under way. Start one first.`;
  }

  async cancel(): Promise<void> {
    const attempt = await this.#attempt?.catch(() => undefined);
    attempt?.cancel();
    await attempt?.ended.catch(() => undefined);
  }

  async logOut(configuration: Configuration): Promise<void> {
    const { home, variables } = configuration;
    if (variables.isFromEnvironment(ACCESS_TOKEN_NAME))
      throw CoppiceError.usage`${ACCESS_TOKEN_NAME} is set in the environment. Unset it.`;
    await this.#alone(configuration, async () => {
      await removeKey(home, variables.environment, REFRESH_TOKEN_NAME);
      await removeKey(home, variables.environment, ACCESS_TOKEN_NAME);
    });
  }

  /** An access token that is good for a request, and is not the one that was `refused`. */
  async token(configuration: Configuration, { refused }: { refused?: string } = {}) {
    const lasts = (token: string | undefined, forMs: number): token is string =>
      token !== undefined &&
      token !== refused &&
      (accountOf(token).expiresAt ?? Infinity) > Date.now() + forMs;
    const saved = await read(configuration);
    if (lasts(saved.access, RENEW_AHEAD_MS)) return saved.access;

    // A refresh token works once, so only one process may spend it. The others find the new one.
    return this.#alone(configuration, async () => {
      const { access, refresh } = await read(configuration);
      if (lasts(access, RENEW_AHEAD_MS)) return access;
      let tokens: Tokens;
      try {
        if (!refresh) throw new ModelError('key', msg`You are not signed in. ${SIGN_IN_REMEDY}`);
        tokens = await renewTokens(this.#issuer(configuration), refresh);
      } catch (error) {
        if (lasts(access, 0)) return access;
        throw error;
      }
      await save(configuration, tokens);
      return tokens.access;
    });
  }

  /** Waits for a renewal, whose tokens would otherwise be lost. */
  async close(): Promise<void> {
    await this.cancel();
    await Promise.allSettled(this.#changes);
  }

  #alone<Result>({ home }: Configuration, change: () => Promise<Result>): Promise<Result> {
    const done = withLock(join(home.root, 'login'), change);
    this.#changes.add(done);
    return done.finally(() => this.#changes.delete(done));
  }

  #issuer(configuration: Configuration): Issuer {
    const url = configuration.variables.get('COPPICE_CHATGPT_ISSUER') ?? ISSUER;
    return { url, fetch: this.network.fetchFor(configuration) };
  }
}

/** Reads the tokens afresh, since another process may have renewed them. */
async function read({ home, variables }: Configuration): Promise<Partial<Tokens>> {
  const current = await Variables.load(home, variables.environment);
  return learnt({
    access: current.get(ACCESS_TOKEN_NAME),
    refresh: current.get(REFRESH_TOKEN_NAME),
  });
}

async function save({ home, variables }: Configuration, tokens: Tokens): Promise<void> {
  const { access, refresh } = learnt(tokens);
  // The refresh token first: with it, a crash in between costs only another renewal.
  if (refresh) await saveKey(home, variables.environment, REFRESH_TOKEN_NAME, refresh);
  await saveKey(home, variables.environment, ACCESS_TOKEN_NAME, access);
}

function learnt<Some extends Partial<Tokens>>(tokens: Some): Some {
  knownKeys.learn(ACCESS_TOKEN_NAME, tokens.access ?? '');
  knownKeys.learn(REFRESH_TOKEN_NAME, tokens.refresh ?? '');
  return tokens;
}

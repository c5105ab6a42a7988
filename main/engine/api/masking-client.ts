import type { Dispose } from '../../core/emitter';
import { CoppiceError, PhrasedError } from '../../core/text/phrase';
import { detailsOf, type LogFile } from '../../platform/diagnostics/log-file';
import { inEnglish } from '../../platform/phrases';
import { knownKeys } from '../../platform/secrets/known-keys';
import { Client } from './client';
import type { OutputOf, ParamsOf } from './define';
import type { Caller, Routes } from './routes';

const OWN_FILES: unknown[] = ['files/read', 'files/search'];

/** The command or topic that is meant, on this machine or another. */
function relayed(name: string, params: unknown): unknown {
  return /^remote\/(call|topic)$/.test(name) ? (params as { name?: unknown } | null)?.name : name;
}

/** No known key leaves the engine: not in a result, an error, a diff or an approval's preview. */
export class MaskingClient<Commands, Topics> extends Client<Commands, Topics> {
  constructor(
    routes: Routes,
    caller: Caller,
    private readonly log: LogFile,
    private readonly keepsPhrases = true,
  ) {
    super(routes, caller);
  }

  override async call<Name extends keyof Commands & string>(
    name: Name,
    params: ParamsOf<Commands[Name]>,
  ): Promise<OutputOf<Commands[Name]>> {
    try {
      return this.#out(await super.call(name, params), this.#isOwn(name, params));
    } catch (error) {
      if (!(error instanceof CoppiceError)) this.log.write('error', `${name}: ${detailsOf(error)}`);
      // Some errors, such as an abort's, have a message that cannot be set.
      if (error instanceof Error) Reflect.set(error, 'message', knownKeys.mask(error.message));
      if (error instanceof PhrasedError) error.words = knownKeys.maskAll(error.words);
      throw error;
    }
  }

  override subscribe<Name extends keyof Topics & string>(
    name: Name,
    params: ParamsOf<Topics[Name]>,
    listener: (event: OutputOf<Topics[Name]>) => void,
  ): Promise<Dispose> {
    // A terminal is the user's own, and its flow control counts the characters that were sent.
    if (relayed(name, params) === 'terminal') return super.subscribe(name, params, listener);
    const isOwn = this.#isOwn(name, params);
    return super.subscribe(name, params, (event) => listener(this.#out(event, isOwn)));
  }

  /** The owner's editor shows files as they are: a marker in one would be saved in the key's place. */
  #isOwn(name: string, params: unknown): boolean {
    return this.caller.role === 'owner' && OWN_FILES.includes(relayed(name, params));
  }

  #out<Data>(data: Data, isOwn: boolean): Data {
    const masked = isOwn ? data : knownKeys.maskAll(data);
    return this.keepsPhrases ? masked : (inEnglish(masked) as Data);
  }
}

import type { Dispose } from '../../core/emitter';
import { CoppiceError, PhrasedError } from '../../core/text/phrase';
import { detailsOf, type LogFile } from '../../platform/diagnostics/log-file';
import { inEnglish } from '../../platform/phrases';
import { knownKeys } from '../../platform/secrets/known-keys';
import { Client } from './client';
import type { OutputOf, ParamsOf } from './define';
import type { Caller, Routes } from './routes';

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
      return this.#out(await super.call(name, params));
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
    const topic = name === 'remote/topic' ? (params as { name?: unknown } | null)?.name : name;
    if (topic === 'terminal') return super.subscribe(name, params, listener);
    return super.subscribe(name, params, (event) => listener(this.#out(event)));
  }

  #out<Data>(data: Data): Data {
    const masked = knownKeys.maskAll(data);
    return this.keepsPhrases ? masked : (inEnglish(masked) as Data);
  }
}

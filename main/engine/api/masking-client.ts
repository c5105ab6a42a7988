import type * as Contract from '../../contract';
import type { Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/errors';
import { detailsOf } from '../../platform/diagnostics/log-file';
import { knownKeys } from '../../platform/secrets/known-keys';
import { Client } from './client';

/** No known key leaves the engine: not in a result, an error, a diff or an approval's preview. */
export class MaskingClient extends Client {
  override async call<Name extends Contract.CommandName>(
    name: Name,
    params: Contract.CommandParams<Name>,
  ): Promise<Contract.CommandOutput<Name>> {
    try {
      return knownKeys.maskAll(await super.call(name, params));
    } catch (error) {
      if (!(error instanceof CoppiceError))
        this.request.log.write('error', `${name}: ${detailsOf(error)}`);
      // Some errors, such as an abort's, have a message that cannot be set.
      if (error instanceof Error) Reflect.set(error, 'message', knownKeys.mask(error.message));
      throw error;
    }
  }

  override subscribe<Name extends Contract.TopicName>(
    name: Name,
    params: Contract.TopicParams<Name>,
    listener: (event: Contract.TopicEvent<Name>) => void,
  ): Promise<Dispose> {
    // A terminal is the user's own, and its flow control counts the characters that were sent.
    const topic = name === 'remote/topic' ? (params as { name?: unknown } | null)?.name : name;
    if (topic === 'terminal') return super.subscribe(name, params, listener);
    return super.subscribe(name, params, (event) => listener(knownKeys.maskAll(event)));
  }
}

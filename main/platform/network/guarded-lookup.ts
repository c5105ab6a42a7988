import dns from 'node:dns';
import type { LookupFunction } from 'node:net';
import { msg, PhrasedError } from '../../core/text/phrase';

/** Judges the very answer that is connected to, since a name server may give each asker another. */
export function guardedLookup(mayConnect: (address: string) => boolean): LookupFunction {
  return (hostname, options, done) =>
    dns.lookup(hostname, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === 'string' ? [{ address: found }] : found;
      if (addresses.every(({ address }) => mayConnect(address))) done(error, found, family);
      else done(new PhrasedError(msg`${hostname} leads to an address that is not allowed.`), []);
    });
}

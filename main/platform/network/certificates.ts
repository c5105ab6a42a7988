import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import type { SecureContext } from 'node:tls';
import { msg, wordsOf } from '../../core/text/phrase';
import { resolvePath } from '../files/real-path';
import { NetworkError } from './failures';

export const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
];

/** Trusts Node's own authorities, the system's, and those in the given files. */
export async function trustedContext(caFiles: string[]): Promise<SecureContext> {
  const tls = await import('node:tls');
  const extra = await Promise.all(caFiles.map(readAuthority));
  const ca = [...tls.rootCertificates, ...(await systemCertificates()), ...extra];
  return tls.createSecureContext({ ca });
}

async function systemCertificates(): Promise<string[]> {
  const tls = await import('node:tls');
  // Node 20 cannot ask the system's store, which leaves the files that Unix systems keep it in.
  if (typeof tls.getCACertificates === 'function') return tls.getCACertificates('system');
  const bundles = SYSTEM_BUNDLES.map((file) => readFile(file, 'utf8').catch(() => ''));
  return (await Promise.all(bundles)).filter(Boolean).slice(0, 1);
}

async function readAuthority(file: string): Promise<string> {
  try {
    const bytes = await readFile(resolvePath(homedir(), file));
    if (bytes.includes('-----BEGIN')) return bytes.toString();
    // Windows exports certificates in the binary DER form.
    const { X509Certificate } = await import('node:crypto');
    return new X509Certificate(bytes).toString();
  } catch (error) {
    const remedy = msg`Correct "network.caFile" in the settings, or NODE_EXTRA_CA_CERTS.`;
    throw new NetworkError(
      msg`Cannot read a certificate from ${file}: ${wordsOf(error)}. ${remedy}`,
    );
  }
}

import { X509Certificate } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import type { Address } from '../../features/sharing/record';
import { writeAtomically } from '../../platform/files/atomic-write';
import { ignoreMissing } from '../../platform/files/entries';
import { withLock } from '../../platform/files/lock';
import { networkAddresses } from '../../platform/network/network';

export interface Credentials {
  key: string;
  cert: string;
  certificate: X509Certificate;
  isGenerated: boolean;
}

const DAY_MS = 24 * 3_600_000;
/** Browsers refuse a certificate that lasts longer than 398 days. */
const LIFETIME_MS = 395 * DAY_MS;
const RENEWED_BEFORE_MS = 30 * DAY_MS;

/** The user's certificate, or else one of our own, which is kept so that its fingerprint stays. */
export async function credentialsFor(address: Address, folder: string): Promise<Credentials> {
  const { certificateFile, keyFile } = address;
  if (!certificateFile && !keyFile) return ownCredentials(folder);
  if (!certificateFile || !keyFile)
    throw CoppiceError.usage`A certificate and its key are given together.`;
  try {
    const [cert, key] = await Promise.all([
      readFile(certificateFile, 'utf8'),
      readFile(keyFile, 'utf8'),
    ]);
    return checked(key, cert, false);
  } catch (error) {
    const problem = msg`Cannot use ${certificateFile} with ${keyFile}: ${wordsOf(error)}.`;
    throw CoppiceError.usage`${problem} They must be a pair, in PEM, with no passphrase.`;
  }
}

async function ownCredentials(folder: string): Promise<Credentials> {
  const file = join(folder, 'certificate.pem');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return withLock(file, async () => {
    const kept = stillGood(await readFile(file, 'utf8').catch(ignoreMissing));
    if (kept) return kept;
    const pem = await generate();
    await writeAtomically(file, pem, 0o600);
    return checked(pem, pem, true);
  });
}

function stillGood(pem = ''): Credentials | undefined {
  try {
    const credentials = checked(pem, pem, true);
    const isLasting = Date.parse(credentials.certificate.validTo) > Date.now() + RENEWED_BEFORE_MS;
    return isLasting ? credentials : undefined;
  } catch {
    return undefined;
  }
}

function checked(key: string, cert: string, isGenerated: boolean): Credentials {
  const certificate = new X509Certificate(cert);
  createSecureContext({ key, cert });
  return { key, cert, certificate, isGenerated };
}

/** The key and the certificate, in one text. */
async function generate(): Promise<string> {
  const selfsigned = await import('selfsigned');
  const names = ['localhost', hostname()].map((value) => ({ type: 2 as const, value }));
  const addresses = ['127.0.0.1', ...networkAddresses()].map((ip) => ({ type: 7 as const, ip }));
  const made = await selfsigned.default.generate([{ name: 'commonName', value: 'Coppice' }], {
    keyType: 'ec',
    curve: 'P-256',
    algorithm: 'sha256',
    // A guest's clock may be behind.
    notBeforeDate: new Date(Date.now() - DAY_MS),
    notAfterDate: new Date(Date.now() + LIFETIME_MS),
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames: [...names, ...addresses] },
    ],
  });
  return `${made.private.trim()}\n${made.cert.trim()}\n`;
}

// To put a credential into a request, the proxy must end its TLS. Commands are told to trust an
// authority that is made for the purpose, and whose key is never on disk.
import { createHash, X509Certificate } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { MitmCA } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js';
import type { Environment } from '../config/home';
import { SYSTEM_BUNDLES } from '../network/certificates';

export interface Authority {
  signer: MitmCA;
  /** Its certificate, and those of all that the user trusts. */
  bundle: string;
}

export async function makeAuthority(environment: Environment): Promise<Authority> {
  const [{ createMitmCA, generateCa }, { CA_TRUST_VARS }] = await Promise.all([
    import('@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js'),
    import('@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js'),
  ]);
  const { certPem, keyPem } = generateCa({ cn: 'Coppice sandbox', validityDays: 365 });
  const signer = createMitmCA({ caCertPem: certPem, caKeyPem: keyPem });
  const files = [
    signer.trustBundlePath,
    ...SYSTEM_BUNDLES,
    ...CA_TRUST_VARS.flatMap((name) => environment[name] ?? []),
  ];
  const texts = await Promise.all(
    [...new Set(files)].map((file) => readFile(file, 'utf8').catch(() => '')),
  );
  await rm(dirname(signer.trustBundlePath), { recursive: true });
  return { signer, bundle: `${[...new Set(certificatesIn(texts.join('\n')))].join('\n')}\n` };
}

/** Writes the bundle as most tools take it, and as Java does. */
export async function writeTrust({ bundle }: Authority, folder: string) {
  const files = { bundle: join(folder, 'trusted.pem'), keyStore: join(folder, 'trusted.jks') };
  await Promise.all([
    writeFile(files.bundle, bundle),
    writeFile(files.keyStore, keyStoreOf(bundle)),
  ]);
  return files;
}

export type TrustFiles = Awaited<ReturnType<typeof writeTrust>>;

function certificatesIn(text: string): string[] {
  return text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}

/** A JKS file of trusted certificates, with an empty password. */
function keyStoreOf(bundle: string): Buffer {
  const number = (value: number, bytes = 4) =>
    Buffer.from(value.toString(16).padStart(bytes * 2, '0'), 'hex');
  const text = (value: string) => [number(value.length, 2), Buffer.from(value)];
  const [MAGIC, VERSION, TRUSTED_CERTIFICATE] = [0xfeedfeed, 2, 2];
  const certificates = certificatesIn(bundle).map((each) => new X509Certificate(each).raw);
  const body = Buffer.concat([
    ...[MAGIC, VERSION, certificates.length].map((value) => number(value)),
    ...certificates.flatMap((der, index) => [
      ...[number(TRUSTED_CERTIFICATE), ...text(String(index)), number(0, 8)],
      ...[...text('X.509'), number(der.length), der],
    ]),
  ]);
  return Buffer.concat([body, createHash('sha1').update('Mighty Aphrodite').update(body).digest()]);
}

// The tokens that Coppice makes for those whom it lets in.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** A token is 256 random bits, so a fast hash without salt gives nothing away. */
export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** Takes as long wherever the two differ. */
export function isSecret(given: unknown, secret: string): boolean {
  const digest = (text: string) => Buffer.from(hashOf(text), 'hex');
  return typeof given === 'string' && timingSafeEqual(digest(given), digest(secret));
}

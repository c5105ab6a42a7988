import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

/** By this, the page knows that it is a guest's before it has connected. */
const GUEST_PREFIX = 'guest-';

export function newGuestToken(): string {
  return GUEST_PREFIX + randomBytes(32).toString('base64url');
}

/** A token is 256 random bits, so a fast hash without salt gives nothing away. */
export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** Takes as long wherever the two differ. */
export function isSameHash(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(one, 'hex'), Buffer.from(other, 'hex'));
}

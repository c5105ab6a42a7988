// The invitations of one home, which its processes share. Every later release must read it.
import * as z from 'zod';
import { CoppiceError, msg } from '../../core/text/phrase';
import { changeJson, readJson } from '../../platform/files/json-file';

export const GUEST_ROLES = ['viewer', 'reviewer', 'driver'] as const;

const file = z.optional(z.string().min(1).max(4096));

export const address = z.object({
  host: z.string().min(1).max(255),
  port: z.optional(z.int().min(0).max(65_535)),
  /** Asks for TLS where it is not required. */
  tls: z.optional(z.boolean()),
  certificateFile: file,
  keyFile: file,
  /** Where guests find the proxy or tunnel that stands in front, and does the encrypting. */
  proxyUrl: z.optional(z.string().min(1).max(2048)),
});

/** A project, or one agent in it. */
const scope = z.object({ projectId: z.string(), sessionId: z.optional(z.string()) });

const invitation = z.lazy(() =>
  z.looseObject({
    id: z.string(),
    name: z.string(),
    role: z.enum(GUEST_ROLES),
    scope,
    /** The SHA-256 of its token. */
    hash: z.string().regex(/^[\da-f]{64}$/),
    createdAt: z.number(),
    expiresAt: z.number(),
    revokedAt: z.optional(z.number()),
    /** The owner shares what commands print, although a read rule applies. */
    seesOutput: z.optional(z.boolean()),
    seesFiles: z.optional(z.boolean()),
  }),
);

const proposal = z.looseObject({
  id: z.string(),
  invitationId: z.string(),
  projectId: z.string(),
  sessionId: z.string(),
  author: z.string(),
  text: z.string(),
  at: z.number(),
  /** The owner has turned it down. It stays until its author has seen that. */
  isDropped: z.optional(z.boolean()),
});

const record = z.lazy(() =>
  z.looseObject({
    version: z.literal(1),
    invitations: z.array(invitation),
    proposals: z.array(proposal),
    /** Where each kind of host listens for guests, so that links outlast a restart. */
    addresses: z.record(z.string(), address),
  }),
);

export type Address = z.infer<typeof address>;
export type Scope = z.infer<typeof scope>;
export type Invitation = z.infer<typeof invitation>;
export type Proposal = z.infer<z.ZodObject<typeof proposal.shape>>;
export type SharingRecord = z.infer<typeof record>;
export type Ending = 'revoked' | 'expired';

/** For so long, a link that has ended can say why. */
const ENDED_KEPT_MS = 30 * 24 * 3_600_000;

export function endingOf({ revokedAt, expiresAt }: Invitation): Ending | undefined {
  if (revokedAt !== undefined) return 'revoked';
  return expiresAt <= Date.now() ? 'expired' : undefined;
}

export function emptyRecord(): SharingRecord {
  return { version: 1, invitations: [], proposals: [], addresses: {} };
}

export async function readRecord(path: string): Promise<SharingRecord> {
  const problem = msg`${path} is damaged, or was written by a newer Coppice, so no guest is let in.`;
  const damaged = () => CoppiceError.storage`${problem} Deleting it ends all invitations.`;
  return (await readJson(path, record, damaged)) ?? emptyRecord();
}

export function changeRecord<Result>(
  path: string,
  change: (record: SharingRecord) => Result | Promise<Result>,
) {
  return changeJson(path, readRecord, (record) => {
    record.invitations = record.invitations.filter(
      ({ revokedAt, expiresAt }) => Date.now() - (revokedAt ?? expiresAt) < ENDED_KEPT_MS,
    );
    record.proposals = record.proposals.filter(({ invitationId }) =>
      record.invitations.some(({ id }) => id === invitationId),
    );
    return change(record);
  });
}

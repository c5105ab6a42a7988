import * as z from 'zod';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { define, id, type Role } from '../../engine/api/define';
import {
  address,
  GUEST_ROLES,
  type Address,
  type Ending,
  type Invitation,
  type Proposal,
  type Scope,
} from './record';

export type { Address, Ending, Proposal, Scope };
export type GuestRole = (typeof GUEST_ROLES)[number];

/** Why a server does not let someone in. */
export type Refusal = Ending | 'unknown' | 'full';

export interface InvitationView extends Pick<Invitation, 'id' | 'name' | 'role' | 'scope'> {
  expiresAt: number;
  /** The guest gets what commands print even where a read rule applies. */
  seesOutput: boolean;
  /** The guest may read and search the workspace's files, and not only their changes. */
  seesFiles: boolean;
}

/** Where guests come in. */
export interface Entrance {
  origin: string;
  /** The SHA-256 of the certificate, if Coppice has made it. */
  fingerprint: string | null;
  /** Whether only this computer can reach it. */
  isLocal: boolean;
}

export interface SharingState {
  /** The invitations in force. Sharing is on while there is one. */
  invitations: InvitationView[];
  entrance: Entrance | null;
  /** An address has been chosen, and stays until sharing ends. */
  isAddressFixed: boolean;
  problem: Words | null;
}

export interface Invited {
  invitation: InvitationView;
  /** The link holds the token, which is not kept and cannot be shown again. */
  link: string;
  entrance: Entrance;
}

export interface Person {
  /** As in the log: `owner`, or `guest:NAME`. */
  author: string;
  role: Role;
  /** `null` for the owner. */
  invitationId: string | null;
  /** The ids of the sessions that they have open. */
  watching: string[];
}

/** What a guest is told of their own invitation. */
export interface Welcome extends InvitationView {
  author: string;
  /** The commands and topics that are open to them. */
  allowed: string[];
}

export interface SharedTerminal {
  id: string;
  title: string;
  /** Its last lines, without colours. */
  text: string;
}

const LONGEST_HOURS = 90 * 24;

export const sharingCommands = {
  /** With `sessionId`, for that agent alone. Without `address`, where guests come in already. */
  'sharing/invite': define<Invited>()('owner', () => ({
    name: z
      .string()
      .trim()
      .min(1, orSay(msg`an invitation needs a name`))
      .max(60, orSay(msg`a name holds at most 60 characters`))
      .regex(
        /^[^\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]*$/u,
        orSay(msg`a name holds no control characters`),
      ),
    role: z.enum(GUEST_ROLES),
    scope: z.union([z.strictObject({ projectId: id }), z.strictObject({ sessionId: id })]),
    hours: z
      .number()
      .positive()
      .max(LONGEST_HOURS, orSay(msg`an invitation lasts at most 90 days`)),
    address: z.optional(address),
    seesOutput: z.optional(z.boolean()),
    seesFiles: z.optional(z.boolean()),
  })),
  'sharing/output': define()('owner', () => ({ invitationId: id, seesOutput: z.boolean() })),
  /** Without `invitationId`, all of them. */
  'sharing/revoke': define()('owner', () => ({ invitationId: z.optional(id) })),
  /** This computer's addresses on its networks. */
  'sharing/hosts': define<string[]>()('owner', {}),
  /** `null` for the owner. */
  'sharing/welcome': define<Welcome | null>()('viewer', {}),
  'proposal/add': define()('reviewer', () => ({
    sessionId: id,
    text: z
      .string()
      .trim()
      .min(1, orSay(msg`the message is empty`))
      .max(20_000, orSay(msg`a proposal holds at most 20,000 characters`)),
  })),
  /** Sends it to the agent, in its author's name. */
  'proposal/pass': define<{ outcome: 'sent' | 'queued' }>()('owner', { proposalId: id }),
  /** The owner turns it down. A guest takes back one of their own. */
  'proposal/drop': define()('reviewer', { proposalId: id }),
  'terminal/share': define()('owner', () => ({ terminalId: id, shared: z.boolean() })),
};

export const sharingTopics = {
  sharing: define<{ type: 'snapshot' } & SharingState>()('owner', {}),
  presence: define<{ type: 'snapshot'; people: Person[] }>()('viewer', {}),
  proposals: define<{ type: 'snapshot'; proposals: Proposal[] }>()('reviewer', {}),
  /** The terminals of a session's workspace that the owner has shared. */
  'terminals/shared': define<{ type: 'snapshot'; terminals: SharedTerminal[] }>()('viewer', {
    sessionId: id,
  }),
};

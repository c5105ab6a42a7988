// What a child session is, and how far its parent's permissions reach it.
import * as z from 'zod';
import { isStricter, MODES, type Mode } from '../../core/permissions';
import type { SessionHandle } from '../../core/session-handle';
import { namesTool } from '../../core/text/tool-list';
import type { Tool } from '../../core/tools';
import type { SessionLog } from '../log/log';

/** A child's log holds its profile under this key. Every later release must read it. */
export const PROFILE_KEY = 'coppice.profile';
export const DEFAULT_REQUESTS = 50;

const profile = z.object({
  /** A member is listed as a session of its own. The others are reached through their parent. */
  kind: z.enum(['task', 'plugin', 'member']),
  name: z.string(),
  /** Added to the system prompt. */
  system: z.optional(z.string()),
  tools: z.optional(z.array(z.string())),
  disallowedTools: z.optional(z.array(z.string())),
  /** The loosest mode that it may have. */
  mode: z.optional(z.enum(MODES)),
  /** For each run. */
  maxRequests: z.number(),
  /** It goes on from its parent's history, with the same prompt and tools. */
  isFork: z.optional(z.boolean()),
});

export type Profile = z.infer<typeof profile>;

export interface Origin<Parent> {
  parent: Parent;
  profile: Profile;
  isBackground?: boolean;
}

export function profileIn({ branch }: SessionLog): Profile | undefined {
  const found = branch.findLast((entry) => entry.type === 'state' && entry.key === PROFILE_KEY);
  return found?.type === 'state' ? profile.safeParse(found.value).data : undefined;
}

/** The parent's mode, or one that is stricter in every respect. */
export function modeOf(
  { parent, profile }: Origin<{ handle: SessionHandle }>,
  chosen: Mode | undefined,
): Mode {
  return [profile.mode, chosen].reduce<Mode>(
    (mode, other) => (other && isStricter(other, mode) ? other : mode),
    parent.handle.info().mode,
  );
}

export function mayUse({ profile, isBackground }: Origin<unknown>, tool: Tool): boolean {
  const { kind, tools, disallowedTools = [] } = profile;
  if (isBackground && tool.interactive) return false;
  if (kind === 'plugin') return tools?.includes(tool.name) ?? true;
  const isDisallowed = [tool.name, tool.permissionsAs].some(
    // Some tools count as named by any list.
    (name) => name && namesTool(disallowedTools, name) && !namesTool([], name),
  );
  return !isDisallowed && (!tools || namesTool(tools, tool.name));
}

/** The session that answers for a subagent's cost. A member answers for its own. */
export function payerFor<Host extends { origin?: Origin<Host> }>(session: Host): Host {
  const { origin } = session;
  return origin && origin.profile.kind !== 'member' ? origin.parent : session;
}

/** The session whose turn a change is undone with. */
export function undoerFor<Host extends { workspace: unknown; origin?: { parent: Host } }>(
  host: Host,
): Host {
  const parent = host.origin?.parent;
  return parent && parent.workspace === host.workspace ? parent : host;
}

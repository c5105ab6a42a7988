import { CoppiceError, msg } from '../../core/text/phrase';
import { LEAD, type Joiner, type Mail, type TeamEvent, type TeamTask } from './events';

export interface Member extends Joiner {
  left?: 'shutdown' | 'killed';
  /** Its plan waits for the lead's answer. */
  hasPlan: boolean;
  isAskedToShutDown: boolean;
  /** The runs that the lead has been told of. A rewind makes an earlier one the latest again. */
  reportedRuns: Set<string>;
  /** The number of the team's latest mail when it last came to rest. */
  restsSince: number;
}

/** A team as its journal tells it. */
export class Team {
  name = '';
  goal = '';
  leadId = '';
  createdAt = 0;
  readonly members: Member[] = [];
  readonly tasks = new Map<number, TeamTask>();
  readonly mail: (Mail & { at: number })[] = [];
  /** By recipient. */
  readonly readUpTo = new Map<string, number>();
  /** Ids are not used again. */
  lastTaskId = 0;
  mailSinceUser = 0;
  /** The team has written its limit of mail, and waits for the user. */
  isPaused = false;

  constructor(readonly id: string) {}

  get active(): Member[] {
    return this.members.filter(({ left }) => !left);
  }

  get lastMail(): number {
    return this.mail.at(-1)?.number ?? 0;
  }

  /** What the session is called in this team, if it takes part. */
  nameOf(sessionId: string): string | undefined {
    if (sessionId === this.leadId) return LEAD;
    return this.active.find((member) => member.sessionId === sessionId)?.name;
  }

  /** Also a member that has left. */
  member(name: string): Member {
    const found = this.#find(plainName(name));
    if (found) return found;
    const names = this.members.map((member) => member.name).join(', ');
    const hint = names ? msg`There are: ${names}.` : msg`It has no members yet.`;
    throw CoppiceError.notFound`${this.name} has no member "${name}". ${hint}`;
  }

  activeMember(name: string): Member {
    const member = this.member(name);
    if (member.left) throw CoppiceError.usage`${member.name} has left the team.`;
    return member;
  }

  mailFor(name: string, after: number): Mail[] {
    const start = this.mail.findLastIndex(({ number }) => number <= after) + 1;
    return this.mail.slice(start).filter(({ to }) => to.includes(name));
  }

  apply(event: TeamEvent, at: number): void {
    const member = 'name' in event ? this.#find(event.name) : undefined;
    switch (event.type) {
      case 'created':
        [this.name, this.goal, this.leadId] = [event.name, event.goal, event.leadId];
        this.createdAt = at;
        return;
      case 'joined': {
        const fresh = { hasPlan: false, isAskedToShutDown: false, restsSince: 0 };
        return void this.members.push({ ...event.member, ...fresh, reportedRuns: new Set() });
      }
      case 'left':
        if (member) member.left = event.how;
        return;
      case 'task':
        this.lastTaskId = Math.max(this.lastTaskId, event.task.id);
        return void this.tasks.set(event.task.id, event.task);
      case 'task_deleted':
        return void this.tasks.delete(event.id);
      case 'mail':
        return this.#post({ ...event.mail, at });
      case 'read':
        return void this.readUpTo.set(event.name, event.upTo);
      case 'reported':
        if (member) member.restsSince = this.lastMail;
        if (event.runId) member?.reportedRuns.add(event.runId);
        return;
      case 'paused':
        this.isPaused = true;
        return;
      case 'resumed':
        [this.isPaused, this.mailSinceUser] = [false, 0];
    }
  }

  #post(mail: Mail & { at: number }): void {
    const { kind, from, to } = mail;
    this.mail.push(mail);
    this.mailSinceUser += to.length;
    const sender = this.#find(from);
    if (sender && /^(plan_request|finished)$/.test(kind)) sender.hasPlan = kind === 'plan_request';
    if (sender && kind === 'shutdown_refused') sender.isAskedToShutDown = false;
    for (const recipient of to.flatMap((name) => this.#find(name) ?? [])) {
      if (kind === 'plan_approved' || kind === 'plan_rejected') recipient.hasPlan = false;
      if (kind === 'plan_approved') recipient.needsPlan = false;
      if (kind === 'shutdown_request') recipient.isAskedToShutDown = true;
    }
  }

  #find(name: string): Member | undefined {
    return this.members.find((member) => member.name === name);
  }
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,39}$/u;
const RESERVED = /^(lead|coppice|user|all)$/;

/** "@Ada" and "API team" as models and people write them, in the form in which names are kept. */
export function plainName(written: string): string {
  return written.normalize().trim().replace(/^@/, '').toLowerCase().replace(/\s+/g, '-');
}

export function newName(written: string): string {
  const name = plainName(written);
  if (NAME.test(name) && !RESERVED.test(name)) return name;
  const rule = msg`Use up to 40 letters, digits and dashes, and not lead, coppice, user or all.`;
  throw CoppiceError.usage`${JSON.stringify(written.slice(0, 60))} is no name. ${rule}`;
}

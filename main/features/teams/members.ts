// How members come and go, and how a team ends.
import { asTitle, gistOf } from '../../core/text/gist';
import { CoppiceError, lines, msg, sentences, type Words } from '../../core/text/phrase';
import type { Profile } from '../../engine/session/profile';
import type { Session } from '../../engine/session/session';
import { DEFAULTS } from '../../platform/config/schema';
import {
  createWorktreeFor,
  findRole,
  modelFor,
  pathsNote,
  removeIfUnchanged,
  warnOfHooks,
  type Role,
} from '../subagents';
import { wouldLose, type Repository } from '../worktrees';
import type { Dispatcher } from './dispatcher';
import { COPPICE, LEAD } from './events';
import { checkText, letter } from './mail';
import { memberPrompt, PLAN_FIRST } from './prompts';
import type { TeamStore } from './store';
import { leave } from './tasks';
import { newName, type Team } from './team';
import type { Seat } from './teams';
import { findWorktree, type TeamNeeds } from './work';

export interface Hire {
  name: string;
  prompt: string;
  agent?: string;
  plan?: boolean;
}

const MOST_MEMBERS = 20;

const MOST_NAMED = 5;
const TEAM_TOOLS = ['team_task', 'team_send', 'team_status'];

export async function addMember(
  { sessions, repositories }: TeamNeeds,
  { session: lead, dispatcher }: Seat,
  hire: Hire,
) {
  const { team } = dispatcher;
  const [name, prompt] = [newName(hire.name), checkText(hire.prompt)];
  if (!prompt) throw CoppiceError.usage`The prompt is empty.`;
  refuseIfNoRoom(team, name);
  const role = await findRole(lead.workspace, hire.agent);
  const purpose = `${name} ${team.name}`;
  const { worktree, workspace } = await createWorktreeFor(repositories, lead, purpose);
  const system = [memberPrompt(team, name), pathsNote(lead, workspace), role?.instructions];
  const profile = profileFor(lead, name, role, system.filter(Boolean).join('\n\n'));
  const session = sessions.createMember(lead, workspace, profile);
  const needsPlan = hire.plan === true;
  try {
    const { thinking } = lead.handle.info();
    warnOfHooks(role, lead);
    const model = await modelFor(role, lead);
    const task = gistOf(prompt);
    const title = `${name}: ${asTitle(task)}`;
    await session.whileIdle(() => {
      const mode = needsPlan ? 'plan' : undefined;
      session.prefer({ model, thinking, mode });
      return Promise.resolve(session.journal.append({ type: 'title', title, task }));
    });
    const place = { name: worktree.name, createdAt: worktree.createdAt };
    const member = { name, sessionId: session.id, role: role?.name, worktree: place, needsPlan };
    await dispatcher.change((latest) => {
      refuseIfNoRoom(latest, name);
      const brief = needsPlan ? `${prompt}\n\n${PLAN_FIRST}` : prompt;
      return [{ type: 'joined', member }, letter(LEAD, [name], 'message', brief)];
    });
  } catch (error) {
    await sessions.delete(session.id).catch(() => sessions.forget(session.id));
    await removeIfUnchanged(repositories, lead, worktree.name);
    throw error;
  }
  return { name, branch: worktree.branch };
}

/** The member's unfinished tasks are free again. Returns what to tell whoever asked. */
export async function killMember(
  repository: Repository,
  dispatcher: Dispatcher,
  name: string,
  by: string,
) {
  const member = dispatcher.team.activeMember(name);
  const told = letter(COPPICE, [LEAD], 'left', `The user has taken ${member.name} off the team.`);
  await dispatcher.change((team) => [
    ...leave(team, team.activeMember(name).name, 'killed'),
    ...(by === LEAD ? [] : [told]),
  ]);
  await repository.engine.sessions.loaded.get(member.sessionId)?.stop();
  return msg`${member.name} is off the team. Its worktree and conversation stay.`;
}

/** Why deleting the team would lose work, a line for each reason. */
export async function lossesOf(repository: Repository, team: Team): Promise<Words[]> {
  const { worktrees } = repository;
  const losses: Words[] = [];
  for (const member of team.members) {
    const worktree = await findWorktree(repository, member);
    if (!worktree) continue;
    if (!member.left && (await worktrees.isBusy(worktree)))
      losses.push(msg`${member.name} is working.`);
    const held = (await wouldLose(worktrees.store, worktree)).map(({ what }) => what);
    if (held.length > 0)
      losses.push(msg`${member.name} has work that has not landed: ${some(held)}`);
  }
  const open = [...team.tasks.values()].filter(({ status }) => status !== 'completed');
  const titles = open.map(({ title }) => title);
  if (open.length > 0) losses.push(msg`Tasks are not completed: ${some(titles)}`);
  return losses;
}

/** Removes the members' worktrees, the tasks and the mail. Returns what to tell whoever asked. */
export async function deleteTeam(
  repository: Repository,
  store: TeamStore,
  { team, journal }: Dispatcher,
  { force }: { force: boolean },
): Promise<Words> {
  const losses = force ? [] : await lossesOf(repository, team);
  if (losses.length > 0) {
    const problem = lines([
      msg`Deleting ${team.name} would lose work, so nothing was deleted.`,
      ...losses.map((loss) => msg`  ${loss}`),
      msg`Finish and land it, or discard it with /team delete ${team.name} --force.`,
    ]);
    throw new CoppiceError('failed', problem);
  }
  // First, so that no mail wakes anyone in a worktree that is about to go.
  await journal.change(({ active }) => active.flatMap(({ name }) => leave(team, name, 'killed')));
  const { loaded } = repository.engine.sessions;
  for (const member of team.members) {
    await loaded.get(member.sessionId)?.stop();
    if (await findWorktree(repository, member))
      await repository.worktrees.remove(member.worktree.name, { discard: force });
  }
  await store.delete(journal);
  loaded.get(team.leadId)?.handle.pin('team', null);
  return msg`${team.name} is deleted. Its members' conversations stay.`;
}

function refuseIfNoRoom(team: Team, name: string): void {
  if (team.isPaused) throw CoppiceError.usage`The team waits for the user. End your turn.`;
  if (team.members.some((member) => member.name === name))
    throw CoppiceError.usage`The name ${name} is taken. Choose another.`;
  if (team.active.length >= MOST_MEMBERS)
    throw CoppiceError.usage`A team has at most ${MOST_MEMBERS} members.`;
}

function profileFor(lead: Session, name: string, role: Role | undefined, system: string) {
  const { maxTurns } = lead.workspace.configuration.settings;
  return {
    kind: 'member',
    name,
    system,
    tools: role?.tools && [...role.tools, ...TEAM_TOOLS],
    disallowedTools: role?.disallowedTools,
    mode: role?.permissionMode,
    // Where the user's own turns have no limit, a member's still have one.
    maxRequests: role?.maxTurns ?? (maxTurns || DEFAULTS.maxTurns),
  } satisfies Profile;
}

function some(items: string[]): Words {
  const rest = items.length - MOST_NAMED;
  return sentences(items.slice(0, MOST_NAMED).join(', '), rest > 0 && msg`and ${rest} more`);
}

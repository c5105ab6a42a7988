import type { CommandResult, PluginApi, SessionHandle } from '../../core/plugin';
import { msg, PhrasedError } from '../../core/text/phrase';
import { noteBlock, textView } from '../../core/text/results';

interface Goal {
  text: string;
  status: 'active' | 'paused' | 'done';
}

const KEY = 'tasks.goal';
const LONGEST_GOAL = 4000;
const LEAD = "The session's goal";
const STANDINGS = {
  active: 'is this. Work toward it, and say when it is reached',
  paused: 'is paused. Do not work on it until the user resumes it',
  done: 'is reached. Work on it no more',
};
const HEADINGS = { active: msg`Goal`, paused: msg`Paused goal`, done: msg`Finished goal` };
const VERBS = {
  pause: msg`Set it aside`,
  resume: msg`Go on with it`,
  done: msg`Mark it as reached`,
  clear: msg`Remove it`,
};
const NO_GOAL = msg`This session has no goal. Set one with /goal and its text.`;

export function registerGoal(api: PluginApi): void {
  api.registerCommand({
    name: 'goal',
    description: msg`Set a goal that the agent keeps in mind, or pause, resume or finish it`,
    argumentHint: '[text|pause|resume|done|clear]',
    complete: (_typed, { session }) =>
      goalOf(session)
        ? Object.entries(VERBS).map(([value, description]) => ({ value, description }))
        : [],
    run: (argument, { session }) => runCommand(argument, session),
  });

  api.on('user_prompt', ({ content }, { session }) => {
    const news = untold(session);
    return news ? { content: [...content, noteBlock(news)] } : undefined;
  });
  // Without results the run is about to end, and a note would make it go on.
  api.on('turn_end', ({ results }, { session }) => {
    const news = results.length > 0 && untold(session);
    if (news) session.inject(news);
  });
}

function runCommand(argument: string, session: SessionHandle): CommandResult {
  const verb = argument.toLowerCase();
  if (verb && !Object.hasOwn(VERBS, verb)) {
    if (argument.length > LONGEST_GOAL)
      throw new PhrasedError(
        msg`A goal holds at most ${LONGEST_GOAL.toLocaleString('en')} characters. Send the details as a message.`,
      );
    keep(session, { text: argument, status: 'active' });
    return { prompt: argument };
  }
  const goal = goalOf(session);
  if (!goal && verb) throw new PhrasedError(NO_GOAL);
  if (!goal) return textView(NO_GOAL);
  if (verb === 'clear') {
    keep(session, null);
    return textView(msg`The goal is cleared.`);
  }
  const status = verb === 'pause' ? 'paused' : verb === 'done' ? 'done' : 'active';
  if (verb) keep(session, { ...goal, status });
  if (verb === 'resume') return { prompt: 'Go on with the goal.' };
  return textView(msg`${HEADINGS[verb ? status : goal.status]}: ${goal.text}`);
}

function goalOf(session: SessionHandle): Goal | null {
  return (session.getState(KEY) ?? null) as Goal | null;
}

function keep(session: SessionHandle, goal: Goal | null): void {
  session.setState(KEY, goal);
  session.pin(KEY, goal && goal.status !== 'done' ? noteOn(goal) : null);
}

function noteOn(goal: Goal | null): string {
  return goal ? `${LEAD} ${STANDINGS[goal.status]}:\n${goal.text}` : `${LEAD} is withdrawn.`;
}

/** Read off the conversation itself, so that it holds after a resume, a rewind or a compaction. */
function untold(session: SessionHandle): string | undefined {
  if (session.getState(KEY) === undefined) return undefined;
  const goal = goalOf(session);
  const last = session
    .messages()
    .flatMap((message) => (message.role === 'user' ? message.content : []))
    .flatMap((block) => (block.type === 'text' && block.hidden ? block.text : []))
    .findLast((text) => text.startsWith(`<note>${LEAD}`));
  if (last === undefined && goal?.status !== 'active') return undefined;
  return last === `<note>${noteOn(goal)}</note>` ? undefined : noteOn(goal);
}

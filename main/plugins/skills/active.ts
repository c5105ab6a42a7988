// The skills that a session has loaded. They are kept in its log.
import type { JsonObject, Message, SessionHandle } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import { allowsCall } from '../../core/text/tool-list';
import { openingTag, quoted } from './prompts';
import type { Skill } from './skill';

type Active = Pick<Skill, 'name' | 'tools'>;

const ACTIVE_KEY = 'skills.active';
const textKey = (name: string) => `skills.text:${name}`;

export function activeIn(session: SessionHandle | undefined): Active[] {
  const active = session?.getState(ACTIVE_KEY);
  return Array.isArray(active) ? (active as Active[]) : [];
}

export function activate(session: SessionHandle, { name, tools }: Skill, text: string): void {
  session.setState(ACTIVE_KEY, [...otherThan(name, session), { name, tools }]);
  keepText(session, name, text);
  showNarrowing(session);
}

export function deactivate(session: SessionHandle, name: string): void {
  session.setState(ACTIVE_KEY, otherThan(name, session));
  keepText(session, name, null);
  showNarrowing(session);
  session.inject(`The user has turned the skill ${name} off. It and its limits hold no more.`);
}

/** Lifts the limits that were for the task before. Returns what the model should hear of that. */
export function endTask(session: SessionHandle, skills: ReadonlyMap<string, Skill>): string[] {
  const active = activeIn(session);
  const over = active.filter(
    ({ name, tools }) => tools.length > 0 && skills.get(name)?.limitsOneTask,
  );
  if (over.length === 0 || session.parent) return [];
  session.setState(
    ACTIVE_KEY,
    active.map((each) => (over.includes(each) ? { ...each, tools: [] } : each)),
  );
  showNarrowing(session);
  return [`Your tools are no longer limited by: ${over.map(({ name }) => name).join(', ')}.`];
}

/** Why the call must not run. A subagent is bound by its parent's skills too. */
export function refusalOf(session: SessionHandle, tool: string, args: JsonObject) {
  const limiting = [...activeIn(session), ...activeIn(session.parent)].find(
    ({ tools }) => tools.length > 0 && !allowsCall(tools, tool, args),
  );
  if (!limiting) return undefined;
  const { name, tools } = limiting;
  const hasPatterns = tools.some((entry) => entry.endsWith(')'));
  const plainly = hasPatterns ? ' Commands must be plain: no $(…), < or >.' : '';
  const remedy = `The user can lift that with /skill off ${name}.`;
  return `The skill ${name} allows only ${tools.join(', ')}.${plainly} ${remedy}`;
}

export function showNarrowing(session: SessionHandle): void {
  if (session.parent || session.getState(ACTIVE_KEY) === undefined) return;
  const names = activeIn(session).flatMap(({ name, tools }) => (tools.length > 0 ? name : []));
  const status = names.length > 0 ? msg`Tools limited by ${names.join(', ')}` : null;
  session.ui.setStatus(ACTIVE_KEY, status);
}

/** Pins come back only with a summary, but old tool results are also cleared without one. */
export function forgottenTexts(session: SessionHandle): string[] {
  // About a quarter of the window. More would be cleared again at once.
  const mostCharacters = session.info().contextWindow ?? 0;
  return activeIn(session)
    .filter(({ name }) => !mentions(session.messages(), openingTag(name)))
    .map(({ name }) => session.getState(textKey(name)))
    .filter((text) => typeof text === 'string')
    .filter((text) => text.length < mostCharacters)
    .map((text) => `This skill still holds:\n${quoted(text)}`);
}

export function mentions(conversation: readonly Message[], text: string): boolean {
  return conversation.some(
    (message) =>
      message.role !== 'assistant' &&
      message.content.some((block) => block.type === 'text' && block.text.includes(text)),
  );
}

function otherThan(name: string, session: SessionHandle): Active[] {
  return activeIn(session).filter((each) => each.name !== name);
}

function keepText(session: SessionHandle, name: string, text: string | null): void {
  session.setState(textKey(name), text);
  session.pin(textKey(name), text);
}

// The /skill command.
import type { Command, CommandResult, SessionHandle } from '../../core/plugin';
import { lines, msg, PhrasedError, type Words } from '../../core/text/phrase';
import { textView } from '../../core/text/results';
import { activeIn, deactivate } from './active';
import { noSuchSkill, type Catalogue } from './catalogue';
import type { SkillCommands } from './commands';
import type { Install } from './install';
import { briefOf, skillName, type Skill } from './skill';

interface Parts {
  catalogue: Catalogue;
  commands: SkillCommands;
  install: Install;
}

const VERBS = {
  list: msg`Show all skills`,
  info: msg`Show where a skill comes from, and how it runs`,
  reload: msg`Read every skill again`,
  off: msg`Turn off one active skill, or all`,
  install: msg`Install from a GitHub or skills.sh link`,
};
const FORKS = {
  full: msg`In a subagent, with the whole conversation`,
  recent: msg`In a subagent, with the latest messages`,
  none: msg`In a subagent, without the conversation`,
};
const ORIGINS: Record<string, Words> = { project: msg`project`, 'built-in': msg`built-in` };

const originOf = ({ origin }: Skill) => ORIGINS[origin] ?? origin;
const yesOrNo = (holds: boolean) => (holds ? msg`Yes` : msg`No`);

export function skillCommand(parts: Parts): Command {
  const { catalogue, install } = parts;
  return {
    name: 'skill',
    description: msg`List, inspect, reload, turn off or install skills`,
    argumentHint: '[list|info|reload|off|install]',
    complete(typed, { session }) {
      if (/^info\b/.test(typed))
        return [...catalogue.skills.values()].map((skill) => ({
          value: `info ${skill.name}`,
          description: briefOf(skill),
        }));
      if (/^off\s/.test(typed))
        return activeIn(session).map(({ name }) => ({ value: `off ${name}` }));
      return Object.entries(VERBS).map(([value, description]) => ({ value, description }));
    },
    async run(argument, { session }) {
      const [word = '', ...others] = argument.split(/\s+/);
      const [verb, subject] = [word.toLowerCase() || 'list', others.join(' ')];
      if (verb === 'list') return list(parts, session);
      if (verb === 'info' && subject) return info(subject, parts, session);
      if (verb === 'off') return turnOff(skillName(subject), session);
      if (verb === 'install' && subject) return textView(await install(subject, session));
      if (verb !== 'reload')
        throw new PhrasedError(
          msg`Use /skill list, info NAME, reload, off [NAME] or install LINK.`,
        );
      await catalogue.reread();
      return textView(lines([msg`Found ${catalogue.skills.size} skills.`, ...catalogue.problems]));
    },
  };
}

function isActive(name: string, session: SessionHandle): boolean {
  return activeIn(session).some((active) => active.name === name);
}

async function list(
  { catalogue, commands }: Parts,
  session: SessionHandle,
): Promise<CommandResult> {
  await catalogue.refresh();
  const rows = [...catalogue.skills.values(), ...catalogue.commands].map((skill) => {
    const brief = briefOf(skill);
    const marks = msg`${originOf(skill)}${isActive(skill.name, session) ? msg`, active` : ''}`;
    const command = `/${commands.commandFor(skill) ?? skill.name}`;
    return [command, brief ? msg`${brief} (${marks})` : msg`(${marks})`];
  });
  const problems = catalogue.problems.map((problem) => [msg`Problem`, problem]);
  return { view: { type: 'table', title: msg`Skills`, rows: [...rows, ...problems] } };
}

async function info(name: string, parts: Parts, session: SessionHandle): Promise<CommandResult> {
  const { catalogue, commands } = parts;
  const skill = await catalogue.find(name);
  if (!skill) throw noSuchSkill(name);
  const hidden = catalogue.all.filter((other) => other.name === skill.name && other !== skill);
  const rows = [
    [msg`Description`, skill.label ?? skill.description],
    [msg`Command`, `/${commands.commandFor(skill) ?? skill.name} ${skill.argumentHint}`.trim()],
    [msg`From`, skill.isTrusted ? originOf(skill) : msg`project (not trusted)`],
    [msg`File`, skill.path ?? ''],
    [msg`Runs`, skill.fork ? FORKS[skill.fork] : msg`In the conversation`],
    [msg`Tools`, skill.tools.join(', ') || msg`All`],
    [msg`Offered to the model`, yesOrNo(skill.isForModel)],
    [msg`Active`, yesOrNo(isActive(skill.name, session))],
    ...hidden.map(({ path, origin }) => [msg`Hides`, path ?? origin]),
  ];
  return { view: { type: 'table', title: skill.name, rows: rows.filter(([, value]) => value) } };
}

function turnOff(wanted: string, session: SessionHandle): CommandResult {
  const names = activeIn(session).flatMap(({ name }) => (!wanted || name === wanted ? name : []));
  if (wanted && names.length === 0)
    throw new PhrasedError(msg`The skill "${wanted}" is not active.`);
  for (const name of names) deactivate(session, name);
  if (names.length === 0) return textView(msg`No skill is active.`);
  return textView(msg`Turned off: ${names.join(', ')}.`);
}

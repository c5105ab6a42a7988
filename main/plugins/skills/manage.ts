// The /skill command.
import type { Command, CommandResult, SessionHandle } from '../../core/plugin';
import { lines, PhrasedError, type Words } from '../../core/text/phrase';
import { activeIn, deactivate } from './active';
import type { Catalogue } from './catalogue';
import type { SkillCommands } from './commands';
import type { Installer } from './install';
import { messages } from './messages';
import { clipped, skillName } from './skill';

interface Parts {
  catalogue: Catalogue;
  commands: SkillCommands;
  installer: Installer;
}

const LONGEST_DESCRIPTION = 160;
const { labels } = messages;
const saying = (text: Words): CommandResult => ({ view: { type: 'text', text } });

export function skillCommand(parts: Parts): Command {
  const { catalogue, installer } = parts;
  return {
    name: 'skill',
    description: messages.skill,
    argumentHint: '[list|info|reload|off|install]',
    complete(typed, { session }) {
      if (/^info\b/.test(typed))
        return [...catalogue.skills.values()].map(({ name, description, label }) => ({
          value: `info ${name}`,
          description: label ?? clipped(description, LONGEST_DESCRIPTION),
        }));
      if (/^off\s/.test(typed))
        return activeIn(session).map(({ name }) => ({ value: `off ${name}` }));
      return Object.entries(messages.verbs).map(([value, description]) => ({ value, description }));
    },
    async run(argument, { session }) {
      const [word = '', ...others] = argument.split(/\s+/);
      const [verb, subject] = [word.toLowerCase() || 'list', others.join(' ')];
      if (verb === 'list') return list(parts, session);
      if (verb === 'info' && subject) return info(subject, parts, session);
      if (verb === 'off') return turnOff(skillName(subject), session);
      if (verb === 'install' && subject)
        return saying(await installer.askAndInstall(subject, session));
      if (verb !== 'reload') throw new PhrasedError(messages.usage);
      await catalogue.reread();
      return saying(lines([messages.reloaded(catalogue.skills.size), ...catalogue.problems]));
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
  const rows = [...catalogue.skills.values()].map((skill) => [
    `/${commands.commandFor(skill) ?? skill.name}`,
    messages.listed(
      skill.label ?? clipped(skill.description, LONGEST_DESCRIPTION),
      skill.origin,
      isActive(skill.name, session),
    ),
  ]);
  const problems = catalogue.problems.map((problem) => [labels.problem, problem]);
  return { view: { type: 'table', title: labels.skills, rows: [...rows, ...problems] } };
}

async function info(name: string, parts: Parts, session: SessionHandle): Promise<CommandResult> {
  const { catalogue, commands } = parts;
  const skill = await catalogue.find(name);
  if (!skill) throw new PhrasedError(messages.noSkill(name));
  const hidden = catalogue.all.filter((other) => other.name === skill.name && other !== skill);
  const rows = [
    [labels.description, skill.label ?? skill.description],
    [labels.command, `/${commands.commandFor(skill) ?? skill.name} ${skill.argumentHint}`.trim()],
    [labels.origin, skill.isTrusted ? messages.origin(skill.origin) : messages.untrusted],
    [labels.file, skill.path ?? ''],
    [labels.runs, skill.fork ? messages.forked[skill.fork] : messages.inline],
    [labels.tools, skill.tools.join(', ') || messages.allTools],
    [labels.forModel, messages.yesOrNo(skill.isForModel)],
    [labels.active, messages.yesOrNo(isActive(skill.name, session))],
    ...hidden.map(({ path, origin }) => [labels.hides, path ?? origin]),
  ];
  return { view: { type: 'table', title: skill.name, rows: rows.filter(([, value]) => value) } };
}

function turnOff(wanted: string, session: SessionHandle): CommandResult {
  const names = activeIn(session).flatMap(({ name }) => (!wanted || name === wanted ? name : []));
  if (wanted && names.length === 0) throw new PhrasedError(messages.notActive(wanted));
  for (const name of names) deactivate(session, name);
  return saying(names.length > 0 ? messages.turnedOff(names) : messages.noneActive);
}

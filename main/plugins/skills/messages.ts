// What the user reads.
import { msg, type Words } from '../../core/text/phrase';

const ORIGINS: Record<string, Words> = { project: msg`project`, 'built-in': msg`built-in` };

export const messages = {
  skill: msg`List, inspect, reload, turn off or install skills`,
  verbs: {
    list: msg`Show all skills`,
    info: msg`Show where a skill comes from, and how it runs`,
    reload: msg`Read every skill again`,
    off: msg`Turn off one active skill, or all`,
    install: msg`Install from a GitHub or skills.sh link`,
  },
  usage: msg`Use /skill list, info NAME, reload, off [NAME] or install LINK.`,
  labels: {
    skills: msg`Skills`,
    problem: msg`Problem`,
    description: msg`Description`,
    command: msg`Command`,
    origin: msg`From`,
    file: msg`File`,
    runs: msg`Runs`,
    tools: msg`Tools`,
    forModel: msg`Offered to the model`,
    active: msg`Active`,
    hides: msg`Hides`,
  },
  inline: msg`In the conversation`,
  forked: {
    full: msg`In a subagent, with the whole conversation`,
    recent: msg`In a subagent, with the latest messages`,
    none: msg`In a subagent, without the conversation`,
  },
  untrusted: msg`project (not trusted)`,
  allTools: msg`All`,
  yesOrNo: (holds: boolean) => (holds ? msg`Yes` : msg`No`),
  listed(description: Words, origin: string, isActive: boolean) {
    const marks = msg`${ORIGINS[origin] ?? origin}${isActive ? msg`, active` : ''}`;
    return description ? msg`${description} (${marks})` : msg`(${marks})`;
  },
  origin: (origin: string) => ORIGINS[origin] ?? origin,
  reloaded: (count: number) => msg`Found ${count} skills.`,
  noSkill: (name: string) => msg`There is no skill "${name}". /skill list shows them.`,
  notActive: (name: string) => msg`The skill "${name}" is not active.`,
  noneActive: msg`No skill is active.`,
  turnedOff: (names: string[]) => msg`Turned off: ${names.join(', ')}.`,
  narrowedBy: (names: string[]) => msg`Tools limited by ${names.join(', ')}`,

  leftOut: (path: string, reason: Words) => msg`The skill ${path} is left out: ${reason}.`,
  misnamed: (path: string) => msg`The skill ${path} is left out: it must be named SKILL.md.`,
  noDescription: (path: string) =>
    msg`The skill ${path} has no description in its front matter, so it works only as a command.`,
  tooMany: (folder: string, most: number) =>
    msg`Only the first ${most} entries of ${folder} are searched for skills.`,
  moreProblems: (count: number) => msg`/skill list shows the problems of ${count} more skills.`,

  working: (name: string) => msg`Running the skill ${name}`,
  notStarted: (name: string, reason: Words) => msg`The skill ${name} did not run: ${reason}`,
  unfinished: (reason: Words) => msg`It did not finish: ${reason}`,
  noReport: msg`It finished without a report.`,

  githubUrl: msg`The address of GitHub, or of your GitHub Enterprise server`,
  willFetch: (repository: string, host: string) =>
    msg`Fetches a skill of ${repository} from ${host}. You see it before it is installed.`,
  confirmInstall: (name: string) => msg`Install the skill ${name}?`,
  notInstalled: msg`Nothing was installed: it was not approved.`,
  installed: (name: string, folder: string) => msg`Installed the skill ${name} in ${folder}.`,
  plan: {
    heading: (name: string, source: string) => `${name}, from ${source}`,
    into: (folder: string) => msg`Into ${folder}`,
    replaces: (kept: string) => msg`It replaces the skill that is there, which moves to ${kept}`,
    takesOver: (name: string) => msg`It takes over the command /${name}.`,
    file: (path: string, bytes: number, isProgram: boolean) =>
      isProgram
        ? msg`  ${path} (${bytes.toLocaleString('en')} bytes, executable)`
        : msg`  ${path} (${bytes.toLocaleString('en')} bytes)`,
  },
};

import { msg } from '../../../core/text/phrase';
import { parseSkill, type Skill } from '../skill';
import commit from './commit.md?raw';
import review from './review.md?raw';
import test from './test.md?raw';
import writePlugin from './write-plugin.md?raw';

const LABELS = new Map([
  [commit, msg`Commit the current changes, when asked to`],
  [review, msg`Review changes for faults, without editing`],
  [test, msg`Run the tests and mend what fails`],
  [writePlugin, msg`Write a Coppice plugin (tools, commands, hooks)`],
]);

let skills: Promise<Skill[]> | undefined;

export function builtInSkills(): Promise<Skill[]> {
  return (skills ??= Promise.all(
    [...LABELS].map(async ([text, label]): Promise<Skill> => ({
      ...(await parseSkill(text, '')),
      label,
      origin: 'built-in',
      isTrusted: true,
    })),
  ));
}

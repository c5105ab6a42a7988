import { parseSkill, type Skill } from '../skill';
import commit from './commit.md?raw';
import review from './review.md?raw';
import test from './test.md?raw';
import writePlugin from './write-plugin.md?raw';

let skills: Promise<Skill[]> | undefined;

export function builtInSkills(): Promise<Skill[]> {
  return (skills ??= Promise.all(
    [commit, review, test, writePlugin].map(async (text): Promise<Skill> => ({
      ...(await parseSkill(text, '')),
      origin: 'built-in',
      isTrusted: true,
    })),
  ));
}

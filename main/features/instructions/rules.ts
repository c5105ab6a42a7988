// When a file in `.claude/rules` or `.cursor/rules` holds.
import picomatch from 'picomatch';
import { FrontMatter } from '../../core/text/front-matter';
import type { Found } from './places';

export type Condition =
  | { type: 'always' }
  | { type: 'paths'; globs: string[]; matches: (route: string) => boolean }
  /** The model is told the description, and reads the file if that fits. */
  | { type: 'described'; description: string }
  | { type: 'mentioned' };

const MOST_GLOBS = 100;
const LONGEST_GLOB = 300;
const LONGEST_DESCRIPTION = 300;

export function bodyOf(text: string): string {
  return FrontMatter.ofAnyText(text).body;
}

export async function conditionOf(text: string, ruleOf: Found['ruleOf']): Promise<Condition> {
  const matter = FrontMatter.ofAnyText(text);
  if (/^(true|yes)$/.test(await matter.word('alwaysApply'))) return { type: 'always' };
  const globs = [...matter.items('paths'), ...matter.items('globs')]
    .filter((glob) => glob.length <= LONGEST_GLOB)
    .slice(0, MOST_GLOBS);
  if (globs.some((glob) => /^(\*\*\/)?\*\*?$/.test(glob))) return { type: 'always' };
  if (globs.length > 0) return { type: 'paths', globs, matches: matcherOf(globs) };
  if (ruleOf === 'claude-code' || !/^\s*---/.test(text)) return { type: 'always' };
  const description = (await matter.text('description'))
    .slice(0, LONGEST_DESCRIPTION)
    .toWellFormed();
  return description ? { type: 'described', description } : { type: 'mentioned' };
}

/** As in a .gitignore, a bare name is meant at any depth, and a folder with all that it holds. */
function matcherOf(globs: string[]): (route: string) => boolean {
  const spelt = (glob: string) => {
    const plain = glob.replace(/^!|\/$/g, '').replace(/[()]/g, '\\$&');
    const whole = plain.includes('/') ? plain.replace(/^\.?\//, '') : `**/${plain}`;
    return whole ? [whole, `${whole}/**`] : [];
  };
  const [wanted, excepted] = [false, true].map((isNegated) =>
    globs.filter((glob) => glob.startsWith('!') === isNegated).flatMap(spelt),
  );
  return picomatch(wanted ?? [], { dot: true, ignore: excepted, nonegate: true, noextglob: true });
}

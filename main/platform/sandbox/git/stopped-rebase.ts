// The user's git may go on with a rebase that a command began. It must then run nothing of the
// command's, and move no branch that the command could not.
import type { Content } from './folder';
import { realRefs } from './real-refs';
import { mayMove, type Rights } from './ref-rules';
import type { Round } from './round';

const EXEC_DROPPED =
  "The rebase has stopped, and its remaining `exec` lines were dropped, since the user's git would " +
  'run them outside the sandbox. Run those commands yourself.';
const BRANCH_DROPPED =
  'The rebase has stopped, and will no longer move the branches that this workspace may not change.';

/** `undefined` if the file can go out as it is. `users` reads the real one. */
export async function defused(
  round: Round,
  path: string,
  content: Content,
  { users, rights }: { users: () => Promise<Content | undefined>; rights: () => Promise<Rights> },
): Promise<{ content: Content; why: string } | undefined> {
  const name = /^rebase-(?:merge|apply)\/(head-name|update-refs|git-rebase-todo)$/.exec(path)?.[1];
  if (!name) return undefined;
  const [held, all] = await Promise.all([rights(), realRefs(round)]);
  const isMovable = (line = '') =>
    mayMove(Buffer.from(line, 'latin1').toString().trim(), held, all);
  const text = content.bytes.toString('latin1');
  let why = BRANCH_DROPPED;
  let rest: string;
  if (name === 'head-name') rest = isMovable(text) ? text : 'detached HEAD\n';
  // Each branch has three lines: its name, and where it is before and after.
  else if (name === 'update-refs')
    rest = text.replace(/([^\n]*)\n[^\n]*\n[^\n]*\n?/g, (whole, ref: string) =>
      isMovable(ref) ? whole : '',
    );
  else {
    const known = new Set((await users())?.bytes.toString('latin1').split(/(?<=\n)/));
    const isKept = (line: string) => {
      const [, runs, ref] = /^\s*(?:(x|exec)\s|(?:u|update-ref)\s([^]*))/.exec(line) ?? [];
      if (known.has(line)) return true;
      if (runs) why = EXEC_DROPPED;
      return !runs && (ref === undefined || isMovable(ref));
    };
    rest = text
      .split(/(?<=\n)/)
      .filter(isKept)
      .join('');
  }
  return rest === text ? undefined : { content: { bytes: Buffer.from(rest, 'latin1') }, why };
}

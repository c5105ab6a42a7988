// Has git itself refuse to move a branch that would only be put back, so that a command stops
// there. It is a courtesy: where the repository has hooks of its own in that place, it is not used.
import { contentOf, type Content } from './folder';
import { mayMove, type Rights } from './ref-rules';
import type { Round } from './round';

export const LIST = 'coppice-guarded';
// `git pack-refs` writes each branch as it is and then deletes its file, so both must pass.
const HOOK = `#!/bin/sh
[ "$1" = prepared ] || exit 0
list="\${0%/*}/../${LIST}"
while read -r old new ref; do
  case $ref in refs/heads/*) ;; *) continue ;; esac
  case $new in *[!0]*) ;; *) continue ;; esac
  grep -qsxF -e "$ref" "$list" && ! grep -qsxF -e "$new $ref" "$list" || continue
  echo "The sandbox keeps \${ref#refs/heads/} as it is: it is the base or someone else's branch." \\
    "Work on your own branch, or make a new one." >&2
  exit 1
done
`;

/** Returns the hook by its path, if there is a branch to guard. */
export async function guardHook(round: Round, rights: Rights) {
  const refs = new Map(Object.entries(round.base.refs));
  const guarded = [...refs].filter(
    ([ref]) => ref.startsWith('refs/heads/') && !mayMove(ref, rights, refs),
  );
  await round.common.inside.put(
    LIST,
    guarded.map(([ref, id]) => `${ref}\n${id} ${ref}\n`).join(''),
  );
  // A link to a folder of hooks must stay one.
  if (await round.common.real.hasFile('hooks')) return new Map<string, Content>();
  const hook: Content = { ...contentOf(HOOK), mode: 0o755 };
  return new Map(guarded.length > 0 ? [['hooks/reference-transaction', hook]] : []);
}

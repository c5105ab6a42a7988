// What differs between two texts, and putting two people's changes to one text together.
import { diffArrays } from 'diff';
import type { TextEdit } from '../backend/contract';

/** Past this many changed lines, all from the first to the last counts as one change. */
const MOST_COMPARED = 2000;

/** As little as it takes. */
export function editsBetween(before: string, after: string): TextEdit[] {
  return lineEdits(before, after).map(({ from, to, insert }) => {
    // By characters, so that no edit ends between the halves of one.
    const ends = commonEnds([...before.slice(from, to)], [...insert]);
    const [head = 0, tail = 0] = ends.map((part) => part.join('').length);
    return { from: from + head, to: to - tail, insert: insert.slice(head, insert.length - tail) };
  });
}

/** Where both have changed the same lines, both versions stay, between git's markers. */
export function merged(
  base: string,
  mine: string,
  theirs: string,
  labels: { mine: string; theirs: string },
) {
  const all = [mine, theirs]
    .flatMap((text, side) => lineEdits(base, text).map((edit) => ({ ...edit, side })))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  const groups: { from: number; to: number; edits: typeof all }[] = [];
  for (const edit of all) {
    const last = groups.at(-1);
    if (!last || (edit.from >= last.to && edit.to !== last.from))
      groups.push({ ...edit, edits: [edit] });
    else {
      last.to = Math.max(last.to, edit.to);
      last.edits.push(edit);
    }
  }
  let clashes = 0;
  const together = groups.map(({ from, to, edits }) => {
    const [own = '', other = own] = [0, 1].flatMap((side) => {
      const some = edits.filter((edit) => edit.side === side);
      return some.length > 0 ? applied(base, some, from, to) : [];
    });
    if (own === other) return { from, to, insert: own };
    clashes++;
    const ended = (text: string) => text.replace(/[^\n]$/u, '$&\n');
    const insert = `<<<<<<< ${labels.mine}\n${ended(own)}=======\n${ended(other)}>>>>>>> ${labels.theirs}\n`;
    return { from, to, insert };
  });
  return { text: applied(base, together), clashes };
}

function applied(base: string, edits: TextEdit[], start = 0, end = base.length): string {
  let [text, done] = ['', start];
  for (const { from, to, insert } of edits)
    [text, done] = [text + base.slice(done, from) + insert, to];
  return text + base.slice(done, end);
}

/** Edits that replace whole lines. */
function lineEdits(before: string, after: string): TextEdit[] {
  const [a = [], b = []] = [before, after].map(
    (text): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [],
  );
  const [head, tail] = commonEnds(a, b);
  const middle = (lines: string[]) => lines.slice(head.length, lines.length - tail.length);
  const parts = diffArrays(middle(a), middle(b), { maxEditLength: MOST_COMPARED }) ?? [
    { value: middle(a), removed: true, added: false },
    { value: middle(b), removed: false, added: true },
  ];
  const edits: TextEdit[] = [];
  let at = head.join('').length;
  for (const { value, added, removed } of parts) {
    const [text, from] = [value.join(''), at];
    if (!added) at += text.length;
    if (!added && !removed) continue;
    const last = edits.at(-1)?.to === from ? edits.pop() : undefined;
    edits.push({
      from: last?.from ?? from,
      to: at,
      insert: (last?.insert ?? '') + (added ? text : ''),
    });
  }
  return edits;
}

/** What both begin with, and what both end with after that. */
function commonEnds(a: string[], b: string[]): [head: string[], tail: string[]] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (tail < most - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [a.slice(0, head), a.slice(a.length - tail)];
}

// What a call prints of files that it does not name: the parts of a diff, and the hits of a search.
import type { ToolRow } from '../contract/transcript';
import type { DeniedFiles } from './read-rules';

export const WITHHELD = 'Withheld from guests: a read rule covers this file.';

const SEARCH = /\b(?:[ef]?grep|rg)\b/;
const GIT = /\bgit\b/;
const DIFF_START = /^(?=diff --(?:git|cc) )/m;
const HIT = /^(\S[^:]{0,1000}):/;
const MOST_FILES = 2000;

const commandOf = ({ args }: ToolRow) => (typeof args.command === 'string' ? args.command : '');

/** Such output can be sifted only once it is whole. */
export function mayPrintFiles(row: ToolRow): boolean {
  return [SEARCH, GIT].some((program) => program.test(commandOf(row)));
}

export async function sifted(row: ToolRow, text: string, denied: DeniedFiles): Promise<string> {
  // It begins by naming the job's command.
  if (row.tool === 'job_output' && (await denied.coversWords(firstLine(text)))) return WITHHELD;
  const rest = await withoutDiffs(text, denied);
  return row.tool === 'grep' || SEARCH.test(commandOf(row)) ? withoutHits(rest, denied) : rest;
}

async function withoutDiffs(text: string, denied: DeniedFiles): Promise<string> {
  const parts = text.split(DIFF_START);
  if (parts.length > MOST_FILES) return WITHHELD;
  const shown = parts.map(async (part) => {
    const heading = firstLine(part);
    const isDenied = DIFF_START.test(heading) && (await denied.coversAny(pathsIn(heading)));
    return isDenied ? `${heading}\n${WITHHELD}\n` : part;
  });
  return (await Promise.all(shown)).join('');
}

/** git names a file from the top of the repository, which may lie above the agent's folder. */
function pathsIn(heading: string): string[] {
  const names = heading
    .replace(/^diff --\w+ "?|"$/g, '')
    .replace(/(?:\\[0-7]{3})+/g, (codes) => {
      const bytes = codes.split('\\').slice(1);
      return Buffer.from(bytes.map((code) => parseInt(code, 8))).toString();
    })
    .split(/"? "?(?=\w\/)/);
  return names.flatMap((name) =>
    name.split('/', 50).map((_part, index, parts) => parts.slice(index).join('/')),
  );
}

async function withoutHits(text: string, denied: DeniedFiles): Promise<string> {
  const lines = text.split('\n');
  const named = [...new Set(lines.flatMap((line) => HIT.exec(line)?.[1] ?? []))];
  if (named.length > MOST_FILES) return WITHHELD;
  const verdicts = await Promise.all(named.map((path) => denied.covers(path)));
  // A line around a hit begins with the path too, and may hold a colon of its own.
  const paths = named.filter((_path, index) => verdicts[index]).sort((a, b) => a.length - b.length);
  const shown = lines.map((line) => {
    const path = paths.find((each) => line.startsWith(`${each}:`) || line.startsWith(`${each}-`));
    return path ? `${path}: ${WITHHELD}` : line;
  });
  return shown.join('\n');
}

function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? '';
}

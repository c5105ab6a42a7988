// Finds the line of a failed program's output at which a person would start to read.

const anyOf = (...forms: RegExp[]) => new RegExp(forms.map(({ source }) => source).join('|'));

const ERROR = anyOf(
  /\b(?:[Ee]rror|[Ff]atal|panic)(?:\[\w+\]| [A-Z]+\d+)?:(?!:)/, // gcc, rustc, tsc, git, Go
  /\b\w*(?:Error|Exception)(?: \[\w+\])?:(?!:)|^[\w.]+(?:Error|Exception)$/, // Node, Python, Java
  /\b(?:FAIL|FAILED|FAILURE|ERROR|FATAL)\b|^\s*(?:not ok|[✗✖✘×●]) /, // Test runners, Maven
  /^\s*\d+:\d+\s+error\b|^(?:npm )?(?:error |ERR!)/, // ESLint, npm, Yarn
  /^\S+:\d+:\d+: |\bpanicked at\b|^make\S*: \*\*\*|^CONFLICT /, // Go, linters, Rust, make, git
  /: (?:command )?not found|No such file or directory|Permission denied|Segmentation fault/,
);

/** The name of a test that passes, a warning and a quoted line of code may all speak of errors. */
const HARMLESS = anyOf(
  /^\s*(?:[✓✔√]|ok |PASS\b|--- PASS|=== RUN|# Subtest)|\bPASSED\b|\.\.\. ok$/,
  /^\W*(?:npm )?(?:[Ww]arn|WARN)|: (?:warning|note)\b/,
  /^\s*(?:>?\s*\d+ *\||throw |raise |except )/,
);

/** A program may print megabytes in one line. */
const LONGEST_EXAMINED = 500;

/** The index of that line, or -1. */
export function firstError(lines: string[]): number {
  return lines.findIndex((line) => {
    const start = line.slice(0, LONGEST_EXAMINED).trimEnd();
    return ERROR.test(start) && !HARMLESS.test(start);
  });
}

/** The output in three parts, of which the second is that line, without its line end. */
export function splitAtError(output: string): [string, string, string] | undefined {
  const lines = output.split('\n');
  const at = firstError(lines);
  if (at < 0) return undefined;
  return [[...lines.slice(0, at), ''].join('\n'), lines[at] ?? '', lines.slice(at + 1).join('\n')];
}

/** A few lines from the first error on, or else the last ones. */
export function excerptOf(output: string, most: number): string[] {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const start = firstError(lines);
  return start < 0
    ? lines.slice(-most)
    : lines.slice(Math.min(start, Math.max(0, lines.length - most))).slice(0, most);
}

// What a refusal of a request as too long tells about the window.

const STATED_WINDOW = [
  /tokens > ([\d,]+) maximum/i,
  /\d+ \+ \d+ > ([\d,]+)/,
  /maximum (?:context|prompt) length (?:is|of) ([\d,]+)/i,
  /n_ctx\W{1,4}([\d,]+)/i,
  /context (?:size|length|window|limit)(?: of| is)?(?: only)? \(?([\d,]+)/i,
  /(?:model token limit:|exceeds? the (?:configured )?limit of|tokens. must be <=|with(?= \d+ maximum context)) ([\d,]+)/i,
  /input length should be \[1, (\d+)\]/i,
  /maximum (?:allowed input|model) length of ([\d,]+)/i,
  /tokens allowed \(([\d,]+)\)/i,
];
const SMALLEST_WINDOW = 1024;
const SHRINKING = 0.7;

export function statedWindow(error: string): number | undefined {
  return STATED_WINDOW.map((pattern) => Number(pattern.exec(error)?.[1]?.replaceAll(',', ''))).find(
    (tokens) => tokens >= SMALLEST_WINDOW,
  );
}

/** For a provider that names no number: it lies between what was last taken and what was refused. */
export function guessedWindow(accepted: number, refused: number): number {
  const floor = accepted < refused ? accepted : 0;
  return Math.max(SMALLEST_WINDOW, floor, Math.floor(refused * SHRINKING));
}

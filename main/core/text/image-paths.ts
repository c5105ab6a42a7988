// Finds what may be the paths of images in a text. Only the bytes of a file tell whether it is one.
const ENDING = /\.(?:png|jpe?g|gif|webp|svg)(?![\w/\\-]|\.\w)/gi;
const DELIMITER = /[\s"'`()<>[\]|*,;=、。，：（）「」]/;
const OPENERS: Record<string, string> = { '`': '`', '"': '"', "'": "'", ')': '(', '>': '<' };
const ADDRESS = /[a-z]:\/\/|^\/\//i;
/** As in `saved:out.png`. One letter before the colon is a drive. */
const LABEL = /^[^/\\]{2,}:/;
const LONGEST_PATH = 400;
const MOST_ENDINGS = 30;

/** In the order of the text. Addresses on the web are left out. */
export function imagePathsIn(text: string): string[] {
  const paths = new Set<string>();
  let endings = 0;
  for (const { index, 0: ending } of text.matchAll(ENDING)) {
    if (++endings > MOST_ENDINGS) break;
    const end = index + ending.length;
    const line =
      text
        .slice(Math.max(0, end - LONGEST_PATH), end)
        .split('\n')
        .at(-1) ?? '';
    const opener = OPENERS[text.charAt(end)];
    // A path with spaces can be told only if it is quoted, or has the line to itself.
    const whole = opener ? line.slice(line.lastIndexOf(opener) + 1) : line;
    const written = [whole.trim(), line.split(DELIMITER).at(-1) ?? ''];
    for (const each of written.map(fromFileAddress)) {
      if (!ADDRESS.test(each) && each !== ending) paths.add(each.replace(LABEL, ''));
    }
  }
  return [...paths];
}

/** Markdown writes a space as `%20` also without the scheme. */
function fromFileAddress(written: string): string {
  const path = written.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, '');
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

// What a program's screen, title and bell say of its work.
import type { Terminal as Screen } from '@xterm/headless';

export interface Signs {
  /** What is on the screen. */
  text: string;
  /** Lines that have left it at the top. The same lines may have come again. */
  scrolled: number;
  /** What stands before the cursor, from the top of the screen. Empty if the cursor is hidden. */
  upToCursor: string;
  /** It has asked to have pastes marked, and so does not take one for keys. */
  takesPastes: boolean;
  /** Its title or its progress report says that it works. */
  isBusy: boolean;
  isAsking: boolean;
  /** The cursor's line is empty, as while a plain program computes, or another has yet to draw. */
  lacksPrompt: boolean;
}

const BUSY_TITLE =
  /^\s*[\u2801-\u28ff◐◓◑◒◴◷◶◵⏳]|^\W*(working|thinking|running|busy)\s*($|[^\w\s])/iu;
const ASKING_TITLE =
  /✋|\b(action required|(needs|waiting for) (your )?(input|approval|permission))\b/i;
/** `[y/N]`, `(yes/no)?` or `(Y)es/(N)o [Yes]:`, with nothing after it but the cursor. */
const YES_OR_NO = /([[(]y(es)?[/,|]no?\b[^\])]{0,30}[\])]|\(y\)es\/\(n\)o.{0,60})\s*[:?>]?\s*$/i;
/** A menu's mark on one of its usual answers. Another such answer must stand near it. */
const MARKED_ANSWER = /^[\s│|]*[❯›>●→▶]\s*(\d\.\s*)?(yes|no|allow|approve|deny|trust|don't)\b/i;
const OTHER_ANSWER = /^[\s│|○]*(\d\.\s*)?(yes|no|allow|approve|deny|reject|don't|cancel)\b/i;
const LOWEST_LINES = 14;
/** A number, a time of day or a duration, such as `1m 05s`. */
const FIGURE = /\d+(?:[:.,]\d+|[hm] ?\d+)*(?:[hms]\b)?/g;

/** The same for two screens that differ only as a clock does. */
export function shapeOf(text: string): string {
  return text.replace(FIGURE, '0').replace(/ +/g, ' ');
}

/** For two screens of one shape: the word before each figure that differs. */
export function tickedBetween(before: string, now: string): string[] {
  const earlier = before.match(FIGURE) ?? [];
  return [...now.matchAll(FIGURE)]
    .filter(([figure], at) => figure !== earlier[at])
    .map(({ index }) => shapeOf(now.slice(now.lastIndexOf('\n', index) + 1, index)))
    .map((lead) => lead.trim().split(' ').at(-1) ?? '');
}

/** Reads a terminal's mirror. */
export class SignReader {
  #title = '';
  #reportsProgress = false;
  #hidesCursor = false;

  /** `onBell` also hears of desktop notifications, which programs send in a bell's place. */
  constructor(
    private readonly screen: Screen,
    onBell: () => void,
  ) {
    screen.onTitleChange((title) => (this.#title = title));
    screen.onBell(onBell);
    screen.parser.registerOscHandler(9, (data) => {
      if (data.startsWith('4;')) this.#reportsProgress = /^4;[13]/.test(data);
      else if (!/^\d+(;|$)/.test(data)) onBell();
      return true;
    });
    screen.parser.registerOscHandler(777, (data) => {
      if (data.startsWith('notify;')) onBell();
      return true;
    });
    for (const final of ['h', 'l'])
      screen.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        if (modes.includes(25)) this.#hidesCursor = final === 'l';
        return false;
      });
  }

  read(): Signs {
    const { buffer, rows, modes } = this.screen;
    const { active } = buffer;
    const lines = Array.from(
      { length: rows },
      (_, row) => active.getLine(active.baseY + row)?.translateToString(true) ?? '',
    );
    const atCursor = lines[active.cursorY] ?? '';
    const cursorLine = active.getLine(active.baseY + active.cursorY);
    const lead = cursorLine?.translateToString(true, 0, active.cursorX) ?? '';
    const wrapped = cursorLine?.isWrapped ? (lines[active.cursorY - 1] ?? '') : '';
    const drawsItself =
      this.#hidesCursor || modes.bracketedPasteMode || active.type === 'alternate';
    return {
      text: lines.join('\n'),
      scrolled: active.baseY,
      upToCursor: this.#hidesCursor ? '' : [...lines.slice(0, active.cursorY), lead].join('\n'),
      takesPastes: modes.bracketedPasteMode,
      isBusy: this.#reportsProgress || BUSY_TITLE.test(this.#title),
      isAsking:
        ASKING_TITLE.test(this.#title) || YES_OR_NO.test(wrapped + atCursor) || showsMenu(lines),
      lacksPrompt: (drawsItself ? lines.join('') : atCursor).trim() === '',
    };
  }
}

function showsMenu(lines: string[]): boolean {
  const lowest = lines.filter((line) => line.trim()).slice(-LOWEST_LINES);
  return lowest.some(
    (line, at) =>
      MARKED_ANSWER.test(line) &&
      lowest
        .slice(Math.max(0, at - 2), at + 3)
        .some((other) => OTHER_ANSWER.test(other) && isAligned(line, other)),
  );
}

/** The answers of a menu start in one column, which a typed "> yes" and the reply to it do not. */
function isAligned(marked: string, other: string): boolean {
  return marked.search(/\w/) === other.search(/\w/);
}

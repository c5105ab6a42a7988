// How many columns a terminal gives a character. The page, the engine and the command line agree on it.
import { eastAsianWidthType } from 'get-east-asian-width';

/** East Asia's older encodings and fonts make some characters wide that all others make narrow. */
export type AmbiguousWidth = 'narrow' | 'wide';

interface Widths {
  readonly version: string;
  wcwidth(codePoint: number): 0 | 1 | 2;
  charProperties(codePoint: number, preceding: number): number;
}

interface Xterm {
  unicode: { register(widths: Widths): void; activeVersion: string };
}

/**
 * Gives an xterm the widths of its Unicode 11 add-on, which today's programs count with, in both
 * forms. `unicode.activeVersion` is then an `AmbiguousWidth`.
 */
export function addWidths({ unicode }: Xterm, addon: { activate(terminal: never): void }): void {
  const register = (plain: Widths) => {
    // `charProperties` asks `this.wcwidth`.
    const variant = (changes: Partial<Widths>) =>
      Object.create(plain, Object.getOwnPropertyDescriptors(changes)) as Widths;
    const wcwidth = (codePoint: number) => {
      const width = plain.wcwidth(codePoint);
      const isAmbiguous = eastAsianWidthType(codePoint) === 'ambiguous';
      return width === 1 && isAmbiguous ? 2 : width;
    };
    unicode.register(variant({ version: 'narrow' }));
    unicode.register(variant({ version: 'wide', wcwidth }));
  };
  // The add-on shows its table only by registering it.
  addon.activate({ unicode: { register } } as never);
  unicode.activeVersion = 'narrow';
}

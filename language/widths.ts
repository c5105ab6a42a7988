// How many columns a terminal gives a character. The page, the engine and the command line agree on it.
export type AmbiguousWidth = 'narrow' | 'wide';

/** Class A of Unicode's EastAsianWidth.txt, without the marks that have no width. */
const RANGES = [
  String.raw`\xa1\xa4\xa7\xa8\xaa\xae\xb0-\xb4\xb6-\xba\xbc-\xbf\xc6\xd0\xd7\xd8\xde-\xe1\xe6`,
  String.raw`\xe8-\xea\xec\xed\xf0\xf2\xf3\xf7-\xfa\xfc\xfe\u0101\u0111\u0113\u011b\u0126\u0127`,
  String.raw`\u012b\u0131-\u0133\u0138\u013f-\u0142\u0144\u0148-\u014b\u014d\u0152\u0153`,
  String.raw`\u0166\u0167\u016b\u01ce\u01d0\u01d2\u01d4\u01d6\u01d8\u01da\u01dc\u0251\u0261\u02c4`,
  String.raw`\u02c7\u02c9-\u02cb\u02cd\u02d0\u02d8-\u02db\u02dd\u02df\u0391-\u03a1\u03a3-\u03a9`,
  String.raw`\u03b1-\u03c1\u03c3-\u03c9\u0401\u0410-\u044f\u0451\u2010\u2013-\u2016\u2018\u2019`,
  String.raw`\u201c\u201d\u2020-\u2022\u2024-\u2027\u2030\u2032\u2033\u2035\u203b\u203e\u2074`,
  String.raw`\u207f\u2081-\u2084\u20ac\u2103\u2105\u2109\u2113\u2116\u2121\u2122\u2126\u212b`,
  String.raw`\u2153\u2154\u215b-\u215e\u2160-\u216b\u2170-\u2179\u2189\u2190-\u2199\u21b8\u21b9`,
  String.raw`\u21d2\u21d4\u21e7\u2200\u2202\u2203\u2207\u2208\u220b\u220f\u2211\u2215\u221a`,
  String.raw`\u221d-\u2220\u2223\u2225\u2227-\u222c\u222e\u2234-\u2237\u223c\u223d\u2248\u224c`,
  String.raw`\u2252\u2260\u2261\u2264-\u2267\u226a\u226b\u226e\u226f\u2282\u2283\u2286\u2287`,
  String.raw`\u2295\u2299\u22a5\u22bf\u2312\u2460-\u24e9\u24eb-\u254b\u2550-\u2573\u2580-\u258f`,
  String.raw`\u2592-\u2595\u25a0\u25a1\u25a3-\u25a9\u25b2\u25b3\u25b6\u25b7\u25bc\u25bd`,
  String.raw`\u25c0\u25c1\u25c6-\u25c8\u25cb\u25ce-\u25d1\u25e2-\u25e5\u25ef\u2605\u2606\u2609`,
  String.raw`\u260e\u260f\u261c\u261e\u2640\u2642\u2660\u2661\u2663-\u2665\u2667-\u266a`,
  String.raw`\u266c\u266d\u266f\u269e\u269f\u26bf\u26c6-\u26cd\u26cf-\u26d3\u26d5-\u26e1\u26e3`,
  String.raw`\u26e8\u26e9\u26eb-\u26f1\u26f4\u26f6-\u26f9\u26fb\u26fc\u26fe\u26ff\u273d`,
  String.raw`\u2776-\u277f\u2b56-\u2b59\u3248-\u324f\ue000-\uf8ff\ufffd\u{1f100}-\u{1f10a}`,
  String.raw`\u{1f110}-\u{1f12d}\u{1f130}-\u{1f169}\u{1f170}-\u{1f18d}\u{1f18f}\u{1f190}`,
  String.raw`\u{1f19b}-\u{1f1ac}\u{f0000}-\u{ffffd}\u{100000}-\u{10fffd}`,
];
const AMBIGUOUS = new RegExp(`[${RANGES.join('')}]`, 'u');

/** East Asia's older encodings and fonts make these wide, and all others narrow. */
export function isAmbiguous(character: string): boolean {
  return AMBIGUOUS.test(character);
}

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
      return width === 1 && codePoint > 0xa0 && isAmbiguous(String.fromCodePoint(codePoint))
        ? 2
        : width;
    };
    unicode.register(variant({ version: 'narrow' }));
    unicode.register(variant({ version: 'wide', wcwidth }));
  };
  // The add-on shows its table only by registering it.
  addon.activate({ unicode: { register } } as never);
  unicode.activeVersion = 'narrow';
}

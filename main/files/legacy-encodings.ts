// Guesses the encoding of text that is not UTF-8. A statistical detector alone fails on source
// code, which may hold only a word or two that is not ASCII.
import { isAscii } from 'node:buffer';
import iconv from 'iconv-lite';
import type { Codec } from './encoding';

const SAMPLE_BYTES = 2048;
const BLOCK_BYTES = 4096;
const DECLARATION = /(?:coding[:=]|charset[= ])\s*["']?([\w-]+)/i;
const NOT_ASCII = /[\u0080-\u{10ffff}]/gu;
const LEAST_COMMON_SHARE = 0.6;
const LEAST_CONFIDENCE = 25;
const DETECTOR_WEIGHT = 0.3;
const MOST_WEIGHED = 150;
// The bytes of half-width kana are those of everyday GBK and EUC too, which go first.
const KANA_SCORE = 0.65;
const LEAST_KANA_SHARE = 0.9;

/** The bytes of each encoding's everyday characters, in hexadecimal. The first wins a tie. */
const EVERYDAY: [name: string, bytes: RegExp][] = [
  ['Shift_JIS', /^(8[1-389a-f]|9[0-8])..$/],
  ['GBK', /^(a[13]|[bc].|d[0-7])[a-f].$/],
  ['EUC-JP', /^(a[1345]|[bc].)..$/],
  ['EUC-KR', /^(a1|b.|c[0-8])[a-f].$/],
  ['Big5', /^(a[14-9a-f]|b.|c[0-6])..$/],
  ['GB18030', /^(a[13]|[bc].|d[0-7])[a-f].$/],
];
const LATIN = /^(ISO-8859-[129]|windows-125[0247])$/;
const OTHER_ALPHABET = /^(ISO-8859-[5-8]|windows-(125[1356]|874)|KOI8-R)$/;

export function codecNamed(name: string): Codec {
  return {
    name,
    decode: (bytes) => iconv.decode(bytes, name, { stripBOM: false }),
    encode: (text) => iconv.encode(text, name, { addBOM: false }),
  };
}

/** `undefined` for UTF-8 with a few stray bytes. */
export async function guessCodec(bytes: Buffer): Promise<Codec | undefined> {
  const sample = sampleOf(bytes);
  const wide = sample.toString().match(NOT_ASCII) ?? [];
  const strays = wide.filter((character) => character === '\ufffd').length;
  if (wide.length - strays >= Math.max(strays * 2, 1)) return undefined;

  const declared = DECLARATION.exec(bytes.toString('latin1', 0, 1024))?.[1];
  if (declared && /^(?!utf|ucs).*[\d_-]|^(gbk|sjis)$/i.test(declared) && fits(declared, sample)) {
    return codecNamed(declared);
  }
  const likely = eastAsian(sample);
  const [best, second] = likely;
  // The detector is slow, and a search may decode thousands of files.
  if (best && best.score - (second?.score ?? 0) > DETECTOR_WEIGHT) return codecNamed(best.name);
  const ranking = (await import('chardet')).analyse(sample);
  const confident = ranking.find(({ confidence }) => confidence > 50)?.name;
  const backed = likely.find(({ name }) => (name === 'GBK' ? 'GB18030' : name) === confident);
  return codecNamed((backed ?? best)?.name ?? singleByte(sample, ranking));
}

type Ranking = { name: string; confidence: number }[];

/** The first lines that are not ASCII. No character of these encodings spans a line end. */
function sampleOf(bytes: Buffer): Buffer {
  const lines: Buffer[] = [];
  for (let start = 0, size = 0; start < bytes.length && size < SAMPLE_BYTES;) {
    if (isAscii(bytes.subarray(start, start + BLOCK_BYTES))) {
      start += BLOCK_BYTES;
      continue;
    }
    let end = bytes.indexOf('\n', start) + 1 || bytes.length;
    if (end - start > SAMPLE_BYTES) {
      // Nor does one span a space or a punctuation mark below `0`.
      const rest = bytes.subarray(start + SAMPLE_BYTES, end);
      const pause = rest.findIndex((byte) => byte < 0x30);
      if (pause >= 0) end = start + SAMPLE_BYTES + pause;
    }
    const line = bytes.subarray(start, end);
    start = end;
    if (isAscii(line)) continue;
    lines.push(line);
    size += line.length;
  }
  return Buffer.concat(lines).subarray(0, SAMPLE_BYTES * 16);
}

function fits(name: string, sample: Buffer): boolean {
  return iconv.encodingExists(name) && !iconv.decode(sample, name).includes('\ufffd');
}

/** The encodings in which the sample is mostly everyday characters, the likeliest first. */
function eastAsian(sample: Buffer): { name: string; score: number }[] {
  const scored = EVERYDAY.flatMap(([name, everyday]) => {
    const text = iconv.decode(sample, name);
    const wide = [...text.matchAll(NOT_ASCII)].slice(0, MOST_WEIGHED);
    const broken = (text.split('\ufffd').length - 1) * 10;
    if (broken > wide.length * (1 - LEAST_COMMON_SHARE)) return [];
    const good = wide.filter(({ 0: character, index }) => {
      // An accented letter and its neighbour often look like one character.
      const around = (text[index - 1] ?? '') + (text[index + 1] ?? '');
      const hex = iconv.encode(character, name).toString('hex');
      const looksLatin = /[a-z]/i.test(around) || /^[a-f].[4-7]/.test(hex);
      return everyday.test(hex) && (!looksLatin || /[\u0080-\uffff]/.test(around));
    });
    const share = (good.length - broken) / wide.length;
    if (!(share >= LEAST_COMMON_SHARE)) {
      const kana =
        name === 'Shift_JIS' ? halfWidthKana(text.slice(0, (wide.at(-1)?.index ?? 0) + 1)) : 0;
      const isKana = kana > 0 && share + kana / wide.length >= LEAST_KANA_SHARE;
      return isKana ? [{ name, score: KANA_SCORE + share * (1 - KANA_SCORE) }] : [];
    }
    // The EUC family shares its ranges. Kana, spaces between words and frequencies set them apart.
    const telling =
      (name === 'EUC-JP' && /[ぁ-ヶ]{2}/.test(text)) ||
      (name === 'EUC-KR' && share === 1 && /[가-힣]{2} [가-힣]|[가-힣]{8}/.test(text));
    return [{ name, score: share + (telling ? 0.2 : 0) }];
  });
  // GB18030 extends GBK, and is named only where GBK will not do.
  const hasGbk = scored.some(({ name }) => name === 'GBK');
  return scored
    .filter(({ name }) => !hasGbk || name !== 'GB18030')
    .sort((a, b) => b.score - a.score);
}

/** How many half-width kana stand in runs that could be words. */
function halfWidthKana(text: string): number {
  const misplacedMark = /(?<![ｳｶ-ﾄﾊ-ﾎ])ﾞ|(?<![ﾊ-ﾎ])ﾟ/;
  const runs = text.match(/[｡-ﾟ]{2,}/g) ?? [];
  const words = runs.filter((run) => !misplacedMark.test(run)).join('');
  // The first half alone is Latin-1's signs, and the second its capitals, or Cyrillic ones.
  return words.length >= 4 && /[ｦ-ｿ]/.test(words) && /[ﾀ-ﾟ]/.test(words) ? words.length : 0;
}

/** Whether most of the runs of high bytes, given as Latin-1, could be words in windows-1251. */
function readsAsCyrillic(runs: string[]): boolean {
  const words = runs.filter((run) => {
    const word = iconv.decode(Buffer.from(run, 'latin1'), 'windows-1251');
    const vowels = word.match(/[аеиоуъыэюя]/gi)?.length ?? 0;
    const isMisspelt = /^[ьы]|[^аеиоуыэюя]й|[аеиоуыэюя]ь/i.test(word);
    return !isMisspelt && vowels * 5 >= word.length;
  });
  return words.join('').length * 2 > runs.join('').length;
}

/** Such as `áéíóú` or `æøå`, as a table of letters has them. */
function listsVowels(run: string): boolean {
  const letters = [...new Set(run.toLowerCase())];
  const isInOrder = letters.join('') === letters.toSorted().join('');
  return /^[à-æè-ïñ-öø-ü]+$/i.test(run) && (isInOrder || /^(?:æøå|åäö)+$/i.test(run));
}

function singleByte(sample: Buffer, ranking: Ranking): string {
  const text = sample.toString('latin1');
  const runs = (text.match(/[\xc0-\xff]{3,}/g) ?? []).filter((run) => !listsVowels(run));
  const inRuns = runs.join('').length;
  // Other alphabets do not put a letter or two inside an ASCII word, as `Müller` does.
  const accented = text.match(/[a-z][\xc0-\xff]{1,2}(?=[a-z])/gi)?.length ?? 0;
  const isLatin = accented >= runs.length || inRuns * 2 < text.replace(/[^\x80-\xff]/g, '').length;
  const family = isLatin ? LATIN : OTHER_ALPHABET;
  const best = ranking.find(({ name }) => family.test(name) && fits(name, sample));
  if (best && best.confidence >= LEAST_CONFIDENCE && !/8859-1$|1252/.test(best.name)) {
    // A few English words can look Turkish or Czech, so Western text needs to be clearly beaten.
    const western = ranking.find(({ name }) => /8859-1$|1252/.test(name))?.confidence ?? 0;
    if (!isLatin || (text.length > 100 && best.confidence > western * 1.3)) return best.name;
  }
  if (!isLatin && readsAsCyrillic(runs) && fits('windows-1251', sample)) return 'windows-1251';
  return /[\x80-\x9f]/.test(text) ? 'windows-1252' : 'ISO-8859-1';
}

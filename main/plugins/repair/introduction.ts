// Whether the words before a printed form announce a call, or quote one.

export const LEAD_CHARACTERS = 300;

const WILL = [
  "I['’]ll|I will|I(['’]m| am) going to|I (need|have|want) to|I would like to|I should|I must",
  "let me|let['’]s|we['’]ll|we will|we need to",
].join('|');
const ADVERBS = '( (now|first|also|then|just|next|quickly))*';
const INTENT = anyOf(
  WILL,
  '^(sure|okay|ok)[.!]$',
  '^(now |first,? )?(reading|writing|editing|running|calling|checking|searching|creating)',
);
const ACTION = anyOf(
  `(${WILL})${ADVERBS} (read|open|check|look|find|search|list|run|edit|update|fix|change|add)`,
);
const EXAMPLE = anyOf(
  '(for|an) example(?![./]\\w)|for instance|e\\.g|like (this|so)|looks? like|if you',
  `(${WILL})${ADVERBS} (show you|explain|describe|quote|illustrate|demonstrate)`,
  "(won['’]t|will not|should not|must not) (run|call|do|send)|(do not|don['’]t|never) (run|call)",
);
// These also come up in what a model sets out to do: "I'll read the example file."
const HINT = anyOf(
  '(?<![./])examples?(?![./]\\w)|such as|show you|illustrat\\w+|demonstrat\\w+',
  '(the|this|following|call) (format|syntax)(?! errors?)|you (can|could|would|may|might|should)',
);
// Beside an announcement, these are mere turns of phrase: "Let me see what it contains."
const REPORT = anyOf(
  "would|could|says|said|contains|has|had|shows|reads|sent|wrote|print(s|ed)|do not|don['’]t|never",
  'explain|how|what|sample|usage|syntax|^to \\w+ .*:(?=$)',
);
/** Without it, a finished sentence speaks of something else: "The file contains a bug." */
const POINTER = anyOf('this(?=\\W*$)|following|follows|below');
const PRESENTS = anyOf("here(['’]s| is| are) (the|my)");

/** `isMarked` is a form in tags, which have no other use and so need no announcement. */
export function mayIntroduce(lead: string, isMarked: boolean): boolean {
  const words = lead.trim().slice(-LEAD_CHARACTERS);
  const sentences = words.split(/(?<=[.!?])\s+(?=[A-Z])|\n\s*\n/);
  const last = sentences.at(-1) ?? '';
  const pointsAtIt = !/[.!]$/.test(last) || POINTER.test(last);
  if (givesExample(last) || (pointsAtIt && REPORT.test(last) && !INTENT.test(last))) return false;
  if (isMarked || words === '') return true;
  if (sentences.some(givesExample) || last.endsWith('?')) return false;
  // An earlier announcement does not cover what a later sentence presents as something else.
  return INTENT.test(pointsAtIt && !PRESENTS.test(last) ? last : words);
}

export function announces(line: string): boolean {
  return INTENT.test(line);
}

function givesExample(sentence: string): boolean {
  return EXAMPLE.test(sentence) || (HINT.test(sentence) && !ACTION.test(sentence));
}

function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(${phrases.join('|')})(?!\\w)`, 'im');
}

// What a message asks for, in a line and in a few words, found without a model.

/** A request stands before or after what was pasted, so the middle of a long message is not read. */
const LINES_AT_EACH_END = 60;
const LONGEST_LINE = 400;
const LONGEST_PATH = 30;
const TITLE_COLUMNS = 60;

const MARKUP = /^(?:#{1,6}|[-*+•](?: \[[ x]\])?|\d+[.)])\s+|\*\*|`/g;
const GREETING =
  /^(?:(?:hi|hello|hey|ok|okay|so|thanks|good (?:morning|afternoon|evening))(?: there| coppice)?(?:\s*[,.!]|$)|(?:hi|hey)\s|(?:こんにちは|お疲れ様です|お疲れさまです|すみませんが?|你好|您好)(?:[、。，,！!]|$))\s*/i;
const COURTESY =
  /^(?:(?:please|pls|kindly|(?:can|could|would|will) (?:you|we)(?: just| maybe)?|I(?:['’]d| would)? (?:want|need|like) you to|I(?:['’]d| would) like to|help me(?: to)?|go ahead and|let['’]s)(?:[\s,:]+|[.!?…]*$)|(?:请你|请帮我|请帮忙|请问|请(?!求)|麻烦你?|帮我|帮忙|能不能|你能|可以帮我|我想让你)[，,]?|お願いします[。：:]?)/i;
const CLOSING =
  /(?:,? (?:please|for me)|, thanks|(?<=\p{Script=Han}|\p{Script=Katakana}|ー)して(?=ください|下さい|ほしい|欲しい|もらえ|いただけ).*|(?<=[てで])(?:ください|下さい|ほしい|欲しい|もらえ|いただけ).*|を?お願いします|[，,]?(?:好吗|可以吗|谢谢))[?？]?$/iu;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+(?=[\p{Lu}\p{Lo}])|(?<=[。！？])/u;

const FAILURE =
  /(?:\b\w*(?:Error|Exception)|\berror(?:\[\w+\]| \w+\d)?|\bfatal|\bpanic):\s.*|\b(?:ERROR|FATAL|FAIL(?:ED)?|ERR!)\W+\w.*/;
const STARTS_LIKE_OUTPUT =
  /^(?:\s{4}|\t|\s*(?:[$>{}<|✓✗×❯]|\[(?:\s*\d|(?:INFO|WARN|DEBUG|ERROR|info|warn|debug|error)\])|[-=_*#]{3}|\d{4}[-/]\d\d|\d\d:\d\d|\d+ \||at .*[:(]\d|File "|Traceback |npm (?:ERR|WARN|error|warn)|(?:INFO|WARN|WARNING|DEBUG|TRACE|ERROR|FATAL|FAIL|FAILED|PASS)\b|\S+[:(]\d+[:,)]|(?:Uncaught )?[\w.]*(?:Error|Exception):|(?:error|warning|fatal|panic)(?:\[\w+\])?:|Node\.js v\d))/;
const ENDS_LIKE_CODE = /[;{}]\s*$/;

const wordsIn = (list: string) => new Set(list.split(' '));
const FILLERS = wordsIn(
  'a an the to of in on at by for from with and or but so as is are was be been it its that this these those ' +
    'there here please can could would should will do does you your we our i me my s t m ve ll d when why what how ' +
    'some any just also into about have has get getting following below up 的 了 在 把 将 和 与 并 中 里 为 给 是 我 ' +
    '这 这个 那个 一个 一下 下 以下 下面 时 吗 吧 次 下記',
);
/** A line of only these points at what follows it. */
const VAGUE = wordsIn(
  'fix look see check help read debug investigate implement solve resolve explain error errors bug issue problem ' +
    'log logs output 修正 確認 対応 調査 エラー ログ 問題 直し 見 修复 看 看看 解决 错误 报错 问题 日志',
);
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const WIDE = /[\p{Script=Han}\p{Script=Hangul}\u3000-\u30ff\uff00-\uff60]/u;

/** The first sentence that says something, without greetings, courtesies and pasted output. */
export function gistOf(message: string): string {
  const { prose, pasted } = sorted(message);
  // A line may go on with the courtesy that the one before it began.
  const lines = prose.map((line, at) =>
    isCourtesy(prose[at - 1]) ? `${prose[at - 1]} ${line}` : line,
  );
  const sentences = lines.flatMap((line) => line.split(SENTENCE_END)).map(bare);
  const said = sentences.filter((sentence) => keywordsOf(sentence).length > 0);
  const isVague = (sentence: string) => keywordsOf(sentence).every((word) => VAGUE.has(word));
  const failure = pasted.map((line) => FAILURE.exec(line)?.[0]).find(Boolean);
  const subject = said.find((each) => !isVague(each)) ?? plain(failure ?? pasted[0] ?? '');
  const lead = said[0] !== subject && said[0];
  const gist = [lead, subject].filter(Boolean).join(': ');
  return gist || plain(prose[0] ?? '');
}

/** In small letters, each once, in their order. */
export function keywordsOf(text: string): string[] {
  const runs = text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const words = runs.flatMap((run) => (UNSPACED.test(run) ? segmented(run) : run));
  // Hiragana alone is grammar, and a very long word is a hash or a token.
  const isTelling = (word: string) =>
    !FILLERS.has(word) && !/^\p{Script=Hiragana}+$/u.test(word) && word.length <= 20;
  return [...new Set(words.filter(isTelling))];
}

/** The keywords of all that a message says, those of its gist first. */
export function allKeywordsOf(message: string): string[] {
  const { prose, pasted } = sorted(message);
  return keywordsOf([gistOf(message), ...prose.map(bare), ...pasted.map(plain)].join('\n'));
}

/** The first keyword that none of the like tasks has. */
export function differenceOf(keywords: string[], others: string[][]): string | undefined {
  return keywords.find((word) => others.every((other) => !other.includes(word)));
}

/** Cut to the length of a title, between words if it can be. */
export function asTitle(gist: string): string {
  let [kept, columns] = ['', 0];
  for (const character of gist) {
    columns += WIDE.test(character) ? 2 : 1;
    if (columns > TITLE_COLUMNS) return `${kept.replace(/[,;:]?\s\S{0,20}$/, '')}…`;
    kept += character;
  }
  return gist;
}

/** Tells what someone wrote from the code and the output that they pasted. */
function sorted(message: string): { prose: string[]; pasted: string[] } {
  const all = message.split('\n').filter((line) => /\S/.test(line));
  const [prose, pasted]: [string[], string[]] = [[], []];
  let isFenced = false;
  for (const [index, whole] of all.entries()) {
    const line = whole.slice(0, LONGEST_LINE).toWellFormed();
    if (/^\s*(```|~~~)[^`]*$/.test(line)) isFenced = !isFenced;
    else if (index < LINES_AT_EACH_END || index >= all.length - LINES_AT_EACH_END) {
      const isPasted = isFenced || STARTS_LIKE_OUTPUT.test(line) || ENDS_LIKE_CODE.test(line);
      (isPasted ? pasted : prose).push(line.trim().replace(MARKUP, ''));
    }
  }
  return { prose, pasted };
}

const isCourtesy = (line = '') => COURTESY.test(line) && !bare(line);

function bare(sentence: string): string {
  const whole = plain(sentence).replace(/(?<!\.)[.。!！:：]$/, '');
  let rest = whole;
  for (let before = ''; rest !== before;)
    [before, rest] = [rest, rest.replace(GREETING, '').replace(COURTESY, '')];
  const request = rest.replace(CLOSING, '');
  if (rest === whole) return request;
  // "Could you" made it a question, and took its capital.
  return request
    .replace(/吗?[?？]$/, '')
    .replace(/^\p{Ll}(?=\p{Ll}*(\s|$))/u, (first) => first.toUpperCase());
}

/** With addresses and long paths reduced to the part that tells them from others. */
function plain(line: string): string {
  return line
    .replace(/\[([^\]]+)\]\(https?:[^)]*\)/g, '$1')
    .replace(/https?:\/\/[!-~]*[\w/=]/g, shortAddress)
    .replace(/[\w.@~:-]*(?:[/\\][\w.@-]+){2,}/g, (path) =>
      path.length > LONGEST_PATH ? path.replace(/.*[/\\]/, '') : path,
    )
    .replace(/\s+/g, ' ')
    .trim();
}

function shortAddress(address: string): string {
  if (!URL.canParse(address)) return address;
  const { host, pathname } = new URL(address);
  const ticket = /([^/]+)(?:\/-)?\/(?:issues|pull|merge_requests)\/(\d+)/.exec(pathname);
  if (ticket) return `${ticket[1]}#${ticket[2]}`;
  const page = /[\w.-]+(?=\/?$)/.exec(pathname.replace(/[^/]*%[^/]*/g, ''))?.[0];
  return [host.replace(/^www\./, ''), page].filter(Boolean).join('/');
}

/** The system's dictionary lacks many technical words, and gives their two characters apart. */
function segmented(run: string): string[] {
  const words: string[] = [];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: 'word' }).segment(run)) {
    const last = words.at(-1) ?? '';
    const isPair = /^\p{Script=Han}(?![的了和])\p{Script=Han}$/u.test(last + segment);
    if (last && isPair && !FILLERS.has(last)) words[words.length - 1] += segment;
    else words.push(segment);
  }
  return words;
}

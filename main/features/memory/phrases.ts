// How people ask to have something remembered, in English, Japanese and Chinese.

const pattern = (...parts: string[]) => new RegExp(parts.join(''), 'iu');
const OPENERS =
  '(?:(?:please|pls|also|and|but|oh|ok|okay|so|hey|btw|by the way|just|now|always|thanks|' +
  'one more thing|from now on|in (?:the )?future|going forward|next time|for next time|' +
  'for (?:the )?future(?: reference| sessions)?|' +
  '(?:for|in) (?:all|every)(?: my)? projects?)[,:]? ){0,4}';
const VERB = '(?:remember|memori[sz]e)';
/** "Remember me" is a checkbox, and "Remember when we…" a memory of the user's own. */
const NOT_AN_ORDER =
  '(?! me\\b| (?:when|how|what|why|where|who|which|if|whether) (?:i|we|you|it|the|that)\\b[^:]*$)';
const OBJECT = `${NOT_AN_ORDER}(?=[:,：] ?| |[.!]*$)`;
const ENGLISH = pattern(
  `^${OPENERS}(?:i(?: want| need| would like|['’]d like) you to )?`,
  VERB,
  OBJECT,
);
const POLITE = pattern(
  `^${OPENERS}(?:can|could|would|will) you `,
  `(?:please ${VERB}${OBJECT}|${VERB}(?: that .{8}| this\\b| to |:))`,
);
const CLAUSE = pattern(
  '(?<=(?:[,;] | and | but ))(?:please |also )?',
  VERB,
  '(?= that |:| th(?:at|is)[.!]*$)',
);
const JAPANESE = pattern(
  '(?:覚え|おぼえ|憶え|記憶し)',
  '(?:と[いけ]|てお[いけ]|て(?=くだ|下さ|ね|よ|ほし|欲し|もら|[。、！!：:\\s]|$))',
);
const JAPANESE_REQUEST = /(?:くれ|もらえ|いただけ|くださ)[^。]{0,6}[?？か]。?$/;
const CHINESE = pattern(
  '(?:^|[，,：:；;]) ?(?:[请請你您要也还還并並]|另外|以[后後]|[帮幫]我|麻[烦煩]你?|一定|[务務]必|',
  '把[^，。]{1,30}){0,4}(?:[记記](?:住|下[来來])|牢[记記]|(?<=[请請])[记記]得)',
  '(?!了|(?:我|密[码碼])的?(?:功能|[选選][项項]|按[钮鈕]|[复複][选選]))',
);
const QUESTION = /[?？]["'”」)]?$|(?:[ますでしたの]か|[吗嗎呢])[。.]?$/;
/** In the middle of a task, "Remember to run the tests" is a part of the task. */
const REMINDER = pattern(VERB, ' (?:not )?to ');
const LASTING = /\b(?:always|never|from now on|future|going forward|every time|whenever)\b/i;
const TURNS_TO_WORK = pattern(
  '^(?:now|then|next|after that|with that|meanwhile)\\b|',
  '^(?:では|それでは|次に|现在|現在|然后|然後|接下来)',
);
const POINTERS = pattern(
  '\\b(?:remember|memori[sz]e|please|pls|can|could|would|will|you|this|that|these|it|all|for|the|',
  'future|reference|later|next|time|sessions?|projects?|and|also|ok|okay|so|thanks)\\b|',
  '[こそ](?:れ|のこと)[をは]?|(?:覚え|おぼえ|憶え|記憶し)(?:といて|ておいて|て)|',
  'ください|下さい|[ねよ]|',
  '[请請把]|[帮幫]我|[记記](?:住|下[来來])|[这這那](?:[个個]|一?[点點]|件事)?|[\\s\\p{P}]',
);
const EVERYWHERE = pattern(
  '\\b(?:all|every|any)(?: of)?(?: my)? (?:projects?|repos?|repositor(?:y|ies))\\b|',
  'across projects|remember(?: this)? globally|',
  '(?:全|全ての|すべての|どの)プロジェクト|(?:所有|每[个個])的?(?:项目|項目|專案)',
);

/** Every order has one of these. Most messages thus compile none of the long patterns. */
const HINT = /remember|memori[sz]e|[覚憶记記]|おぼえ/i;

/** Where in the sentence an order starts, or -1. */
export function orderStart(sentence: string, opensMessage: boolean): number {
  if (!HINT.test(sentence)) return -1;
  const plain = sentence.trim().replace(/^(?:[-*] |\d+[.)] )?[*_]{0,2}(\w+)[*_]{0,2}/, '$1');
  if (POLITE.test(plain) || (JAPANESE.test(plain) && JAPANESE_REQUEST.test(plain))) return 0;
  if (QUESTION.test(plain)) return -1;
  if (JAPANESE.test(plain) || CHINESE.test(plain)) return 0;
  if (!ENGLISH.test(plain)) return sentence.trimEnd().search(CLAUSE);
  return opensMessage || !REMINDER.test(plain) || LASTING.test(plain) ? 0 : -1;
}

export function endsOrder(sentence: string): boolean {
  return QUESTION.test(sentence) || TURNS_TO_WORK.test(sentence);
}

/** Whether an order says nothing itself, as "Please remember that." does. */
export function isBare(order: string): boolean {
  return order.replace(new RegExp(POINTERS, 'giu'), '') === '';
}

export function namesAllProjects(order: string): boolean {
  return EVERYWHERE.test(order);
}

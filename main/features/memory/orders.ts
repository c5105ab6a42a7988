// Finds where a message asks to have something remembered.
import { linesOf } from '../instructions';
import { endsOrder, isBare, namesAllProjects, orderStart } from './phrases';

export interface Order {
  /** The user's own words. */
  text: string;
  /** The order only points at something said earlier, as "Remember that." does. */
  pointsBack: boolean;
  scope: 'project' | 'user';
}

interface Paragraph {
  text: string;
  isQuoted: boolean;
}

/** A longer message has something pasted into it, whose "Remember" is not the user's. */
const LONGEST_TYPED = 2000;
const LONGEST_READ = 20_000;
const MOST_ORDERS = 10;

/** `rest` is the user's other words, without what they quote or have pasted. */
export function readOrders(message: string, { mayBePiped = false } = {}) {
  const all = paragraphsOf(message.slice(0, LONGEST_READ).toWellFormed());
  const typed = all.filter(({ isQuoted }) => !isQuoted);
  const length = typed.reduce((total, { text }) => total + text.length, 0);
  const own = mayBePiped || length > LONGEST_TYPED ? typed.slice(0, 1) : typed;
  const orders: Order[] = [];
  const rest: string[] = [];
  const taken = new Set<Paragraph>();
  for (const paragraph of own) {
    if (taken.has(paragraph)) continue;
    const position = all.indexOf(paragraph);
    const { before, passages, others } = divide(paragraph.text, position === 0);
    for (const passage of passages) {
      const [earlier, next] = [before || all[position - 1]?.text, all[position + 1]];
      const onlyPoints = isBare(passage);
      const leadsOn = /[:：]$/.test(passage) || (onlyPoints && !earlier);
      let text = passage;
      if (next && leadsOn) {
        text = `${passage}\n${next.text}`;
        taken.add(next);
      } else if (onlyPoints && earlier) text = `${earlier.trim()}\n${passage}`;
      const scope = namesAllProjects(text) ? 'user' : 'project';
      orders.push({ text, pointsBack: onlyPoints && text === passage, scope });
    }
    rest.push(others.trim());
  }
  const isKept = (words: string) => words && !orders.some(({ text }) => text.includes(words));
  return { orders: orders.slice(0, MOST_ORDERS), rest: rest.filter(isKept).join('\n') };
}

function paragraphsOf(message: string): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let open: Paragraph | undefined;
  for (const line of linesOf(message)) {
    const isQuoted = line.isQuoted || /^\s*>/.test(line.text);
    if (!isQuoted && line.text.trim() === '') open = undefined;
    else if (open?.isQuoted === isQuoted) open.text += `\n${line.text}`;
    else paragraphs.push((open = { text: line.text, isQuoted }));
  }
  return paragraphs;
}

/** An order runs on through its paragraph, up to a question or a turn to other work. */
function divide(paragraph: string, opensMessage: boolean) {
  const sentences = paragraph.split(/(?<=[.!?] )(?=\S)|(?<=[。！？\n])/);
  const passages: string[] = [];
  let [before, others, isOpen] = ['', '', false];
  for (const [index, sentence] of sentences.entries()) {
    const start = orderStart(sentence, opensMessage && index === 0);
    isOpen = start >= 0 || (isOpen && !endsOrder(sentence.trim()));
    if (start >= 0) {
      others += sentence.slice(0, start);
      if (passages.length === 0) before = others;
      passages.push(sentence.slice(start));
    } else if (isOpen) passages.push(`${passages.pop()}${sentence}`);
    else others += sentence;
  }
  return { before, passages: passages.map((passage) => passage.trim()), others };
}

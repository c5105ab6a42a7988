// Finds the calls in a reply's text, and tells them from examples.
import { announces, mayIntroduce } from './introduction';
import { toolMeant } from './names';
import { anyOf, OPENERS, readForm, SELF_MARKED, type Form } from './printed-forms';

export type Part = string | { name: string; arguments: string; printed?: string };

type Found = Form & { start: number };

// Each attempt may read to the end of the text.
const MOST_ATTEMPTS = 500;
const STARTS = `${/^[ \t]*(?:`{3,}|~{3,}|[[{](?=\s*["'{a-z]))/.source}|${anyOf([...OPENERS, ...SELF_MARKED])}`;

/** The text in order, with its calls taken out. `undefined` if it has none. */
export function findCalls(text: string, tools: string[]): Part[] | undefined {
  const forms = formsIn(text, tools);
  const parts: Part[] = [];
  let done = 0;
  for (let first = 0, last = 0; first < forms.length; first = ++last) {
    // Forms with nothing between them stand or fall together.
    const gapAfter = (index: number) => text.slice(forms[index]?.end, forms[index + 1]?.start);
    while (last + 1 < forms.length && !gapAfter(last).trim()) last++;
    const group = forms.slice(first, last + 1);
    const lead = text.slice(done, group[0]?.start);
    const isLast = last + 1 === forms.length;
    if (!isMeant(group, lead, gapAfter(last), isLast)) continue;
    parts.push(lead);
    for (const { calls, start, end } of group) {
      const printed = text.slice(start, end);
      for (const call of calls) parts.push(call === calls[0] ? { ...call, printed } : call);
      done = end;
    }
  }
  if (parts.length === 0) return undefined;
  return [...parts, text.slice(done)].flatMap((part): Part[] =>
    typeof part === 'string' ? [part.trim()].filter(Boolean) : [part],
  );
}

export function mentionsCall(text: string, tools: string[]): boolean {
  return formsIn(text, tools).length > 0;
}

function isMeant(group: Found[], lead: string, after: string, isLast: boolean): boolean {
  const isMarked = group.every((form) => form.isMarked);
  const line = lead.slice(lead.lastIndexOf('\n') + 1);
  // Within a line, a call follows a finished sentence or an announcement.
  const isQuoted = /^\s*>|^ {4}/.test(line) || line.split('`').length % 2 === 0;
  const breaksIn = line.trim() && !/[.!:。：]$/.test(line.trimEnd()) && !announces(line);
  if (isQuoted || breaksIn) return false;
  if (!mayIntroduce(lead, isMarked)) return false;
  if (!after.trim()) return true;
  // Words after it make it look like part of an explanation, unless it was plainly announced.
  const endsLine = /^[ \t\r]*\n/.test(after);
  const isAnnounced = endsLine && mayIntroduce(lead, false) && mayIntroduce(after, true);
  return isAnnounced && (isMarked || (!isLast && mayIntroduce(after, false)));
}

/** Passes over code blocks that hold anything else. */
function formsIn(text: string, tools: string[]): Found[] {
  const forms: Found[] = [];
  const starts = new RegExp(STARTS, 'gm');
  let fence: string | undefined;
  for (let attempts = 0, found; (found = starts.exec(text));) {
    const mark = found[0].trimStart();
    if (fence) {
      if (mark.startsWith(fence)) fence = undefined;
      continue;
    }
    if (++attempts > MOST_ATTEMPTS) return [];
    const start = starts.lastIndex - mark.length;
    const form = readForm(text, start);
    if (form && (form.isMarked || form.calls.every(({ name }) => toolMeant(name, tools)))) {
      forms.push({ ...form, start });
      starts.lastIndex = form.end;
    } else if (/^[`~]/.test(mark)) fence = mark;
  }
  return forms;
}

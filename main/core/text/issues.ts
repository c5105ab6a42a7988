// What a schema objects to, in our own words. A validator's wording is neither plain nor translated.
import * as z from 'zod';
import { isPhrase, isWords, joined, msg, type Phrase, type Words } from './phrase';

type Issue = z.core.$ZodIssue;

const MOST_TOLD = 3;

/** For a field of a stored record, which is checked after its phrases have been decoded. */
export const wordsSchema = z.custom<Words>(isWords);

/** Gives a check its own complaint. Zod's types ask for a string, but it keeps what it is given. */
export function orSay(complaint: Words | ((input: unknown) => Words | undefined)) {
  const wordsFor = typeof complaint === 'function' ? complaint : () => complaint;
  return { error: ({ input }: { input?: unknown }) => ({ message: wordsFor(input) as string }) };
}

/** Such as `"retries": expected a number`. `root` names the value that was checked. */
export function describeIssues({ issues }: { issues: Issue[] }, root?: string): Words {
  const described = issues.slice(0, MOST_TOLD).map((issue) => {
    const key = issue.path.join('.') || root;
    return key ? msg`"${key}": ${expectation(issue)}` : expectation(issue);
  });
  return joined(described, '; ');
}

export function expectation(issue: Issue): Phrase {
  if (isPhrase(issue.message)) return issue.message;
  switch (issue.code) {
    case 'invalid_type':
      return expectedType(issue.expected);
    case 'invalid_value':
      return expectedOneOf(issue.values);
    case 'too_small':
    case 'too_big':
      return expectedSize(issue);
    case 'unrecognized_keys':
      return msg`unknown key ${quoted(issue.keys)}`;
    case 'invalid_union': {
      if ('options' in issue && issue.options) return expectedOneOf(issue.options);
      const firsts = issue.errors.flatMap((issues) => issues[0] ?? []);
      // A fault inside one of the forms says more than that the other forms do not fit.
      const inner = firsts.find(({ path }) => path.length > 0);
      if (inner) return msg`"${inner.path.join('.')}": ${expectation(inner)}`;
      return firsts.map(expectation).reduce((one, other) => msg`${one}, or ${other}`);
    }
    case 'invalid_key':
    case 'invalid_element':
      return msg`${describeIssues(issue)}`;
    default:
      return msg`expected a value of another form`;
  }
}

/** Takes the names of both zod and JSON Schema. */
export function expectedType(type: string): Phrase {
  if (type === 'string') return msg`expected a text`;
  if (type === 'number') return msg`expected a number`;
  if (type === 'int' || type === 'integer') return msg`expected a whole number`;
  if (type === 'boolean') return msg`expected true or false`;
  if (type === 'array' || type === 'tuple') return msg`expected a list`;
  if (type === 'object' || type === 'record') return msg`expected an object`;
  return msg`expected a value of another form`;
}

export function expectedOneOf(values: readonly unknown[]): Phrase {
  return values.length === 1
    ? msg`expected ${quoted(values)}`
    : msg`expected one of ${quoted(values)}`;
}

function expectedSize(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig): Phrase {
  const isLeast = issue.code === 'too_small';
  const limit = (isLeast ? issue.minimum : issue.maximum).toLocaleString('en');
  if (issue.origin === 'string' || issue.origin === 'array') {
    if (isLeast && limit === '1') return msg`must not be empty`;
    const size = issue.origin === 'string' ? msg`${limit} characters` : msg`${limit} items`;
    return isLeast ? msg`expected at least ${size}` : msg`expected at most ${size}`;
  }
  if (issue.inclusive === false)
    return isLeast ? msg`expected more than ${limit}` : msg`expected less than ${limit}`;
  return isLeast ? msg`expected at least ${limit}` : msg`expected at most ${limit}`;
}

function quoted(values: readonly unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join(', ');
}

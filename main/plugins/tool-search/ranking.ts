// BM25 over the words of each tool, with those of its name counting most.
import MiniSearch from 'minisearch';
import { isObject, type ToolListing } from '../../core/plugin';

const FIELD_WEIGHTS = { name: 3, description: 1, arguments: 0.5 };
const PREFIX_WEIGHT = 0.4;
const SHORTEST_PREFIX = 3;
const LONGEST_TEXT = 600;
const MOST_QUERY_WORDS = 24;
const FILLERS = new Set(
  'a an and are by can for from i in is it me mcp my of on or that the this to with'.split(' '),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+/gu;

/** The tools that match, best first. */
export function rank(query: string, tools: ToolListing[]): { tool: ToolListing; score: number }[] {
  const fields = Object.keys(FIELD_WEIGHTS);
  const index = new MiniSearch({ fields, storeFields: ['tool'], tokenize: wordsOf });
  for (const [id, tool] of tools.entries()) {
    const { properties } = tool.parameters;
    const names = Object.keys(isObject(properties) ? properties : {});
    index.add({ ...tool, id, tool, arguments: names.join(' ') });
  }
  const wanted = [...new Set(wordsOf(query))].slice(0, MOST_QUERY_WORDS);
  const found = index.search('', {
    // "repository" also finds "repo".
    tokenize: () => [...new Set(wanted.flatMap(startsOf))],
    prefix: (word) => word.length >= SHORTEST_PREFIX && wanted.includes(word),
    boostTerm: (word) => (wanted.includes(word) ? 1 : PREFIX_WEIGHT),
    boost: FIELD_WEIGHTS,
  });
  // MiniSearch multiplies by the number of words that match, which would bury a rare word's tool.
  return found
    .map((match) => ({
      tool: match.tool as ToolListing,
      score: match.score / match.queryTerms.length,
    }))
    .sort((a, b) => b.score - a.score || (a.tool.name < b.tool.name ? -1 : 1));
}

function startsOf(word: string): string[] {
  const length = Math.max(1, word.length - SHORTEST_PREFIX);
  return Array.from({ length }, (_none, cut) => word.slice(0, word.length - cut));
}

function wordsOf(text: string): string[] {
  const spaced = text.slice(0, LONGEST_TEXT).replace(UNSPACED, (run) => ` ${pairsOf(run)} `);
  return (spaced.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
    .flatMap((word) => {
      // "GitHub" is one word, and "getIssue" is two.
      const parts = word.split(/(?<=\p{Ll})(?=\p{Lu})/u);
      return parts.length > 1 ? [word, ...parts] : parts;
    })
    .map((word) => word.toLowerCase())
    .filter((word) => !FILLERS.has(word))
    .map(stemOf);
}

/** Stands in for words, in scripts that put no spaces between them. */
function pairsOf(run: string): string {
  const characters = Array.from(run);
  return characters.map((each, at) => each + (characters[at + 1] ?? '')).join(' ');
}

/** Enough for "issues", "creating" and "queries" to meet "issue", "create" and "query". */
function stemOf(word: string): string {
  if (word.length <= 3) return word;
  const singular = word.replace(/ies$/, 'y').replace(/(?<!s)s$/, '');
  return singular.replace(/(?<=.{3})(ing|ed|e)$/, '');
}

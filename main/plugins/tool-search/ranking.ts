// BM25 over the words of each tool, with those of its name counting most.
import { isObject, type ToolListing } from '../../core/plugin';

interface Indexed {
  source: string;
  /** How strongly each word stands for the tool. */
  weights: Map<string, number>;
  nameWords: string[];
}

const NAME_WEIGHT = 4;
const ARGUMENT_WEIGHT = 0.5;
const PREFIX_WEIGHT = 0.4;
const SHORTEST_PREFIX = 3;
const SATURATION = 1.2;
const USUAL_WORDS = 25;
const LONGEST_TEXT = 600;
const MOST_QUERY_WORDS = 24;
const FILLERS = new Set(
  'a an and are by can for from i in is it me mcp my of on or that the this to with'.split(' '),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+/gu;

/** By a tool's schema, which is the part of a listing that stays the same object. */
const index = new WeakMap<object, Indexed>();

/** Those that match, best first. */
export function rank(query: string, tools: ToolListing[]): { tool: ToolListing; score: number }[] {
  const wanted = [...new Set(wordsOf(query))].slice(0, MOST_QUERY_WORDS);
  const documents = tools.map((tool) => ({ tool, ...indexed(tool), score: 0 }));
  for (const word of wanted) {
    const weights = documents.map((document) => weightOf(word, document.weights));
    const holders = weights.filter(Boolean).length;
    const rarity = Math.log(1 + (tools.length - holders + 0.5) / (holders + 0.5));
    for (const [position, document] of documents.entries()) {
      const weight = weights[position] ?? 0;
      const length = 0.75 + (0.25 * document.weights.size) / USUAL_WORDS;
      document.score += (rarity * weight) / (weight + SATURATION * length);
    }
  }
  return documents
    .filter(({ score }) => score > 0)
    .map(({ tool, score, nameWords }) => {
      // `get_issue` is a better answer to "get issue" than `get_issue_comments`.
      const named = nameWords.filter((word) => wanted.includes(word)).length;
      return { tool, score: score * (1 + named / (nameWords.length || 1) / 2) };
    })
    .sort((a, b) => b.score - a.score || (a.tool.name < b.tool.name ? -1 : 1));
}

function weightOf(word: string, weights: Indexed['weights']): number {
  const exact = weights.get(word);
  if (exact !== undefined || word.length < SHORTEST_PREFIX) return exact ?? 0;
  let best = 0;
  for (const [other, weight] of weights) {
    const isAlike =
      other.startsWith(word) || (other.length > SHORTEST_PREFIX && word.startsWith(other));
    if (isAlike) best = Math.max(best, weight * PREFIX_WEIGHT);
  }
  return best;
}

function indexed({ name, description, parameters }: ToolListing): Indexed {
  const source = `${name} ${description}`;
  const known = index.get(parameters);
  if (known?.source === source) return known;
  const weights = new Map<string, number>();
  const add = (words: string[], weight: number) => {
    for (const word of new Set(words)) weights.set(word, (weights.get(word) ?? 0) + weight);
  };
  const nameWords = wordsOf(name);
  const { properties } = parameters;
  add(nameWords, NAME_WEIGHT);
  add(wordsOf(description), 1);
  add(wordsOf(isObject(properties) ? Object.keys(properties).join(' ') : ''), ARGUMENT_WEIGHT);
  const made = { source, weights, nameWords };
  index.set(parameters, made);
  return made;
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

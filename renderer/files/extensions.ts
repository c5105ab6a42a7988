// How the editor looks, and what its keys do.
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import {
  bracketMatching,
  foldGutter,
  foldKeymap,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  LanguageDescription,
  syntaxHighlighting,
} from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension, type Text } from '@codemirror/state';
import {
  drawSelection,
  dropCursor,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  rectangularSelection,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { t } from '../locale';
import { nameOf } from './tabs.svelte';

const SAMPLED_LINES = 300;

const tint = (colour: string, percent: number) =>
  `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: 'var(--keyword)' },
  { tag: [tags.string, tags.regexp, tags.escape, tags.monospace], color: 'var(--needs-you)' },
  {
    tag: [
      tags.number,
      tags.bool,
      tags.null,
      tags.atom,
      tags.tagName,
      tags.link,
      tags.function(tags.variableName),
      tags.function(tags.propertyName),
    ],
    color: 'var(--working)',
  },
  {
    tag: [tags.typeName, tags.className, tags.attributeName, tags.definition(tags.propertyName)],
    color: 'var(--type)',
  },
  { tag: [tags.comment, tags.quote], color: 'var(--dim)' },
  { tag: tags.heading, color: 'var(--working)', fontWeight: '600' },
  { tag: tags.strong, fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: tags.inserted, color: 'var(--accent)' },
  { tag: [tags.deleted, tags.invalid], color: 'var(--failed)' },
]);

const control = { border: '1px solid var(--strong-line)', borderRadius: '6px', fontSize: '12px' };
const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: '12px/1.55 var(--mono)', fontVariantLigatures: 'none' },
  '.cm-cursor, .cm-dropCursor': { borderLeftColor: 'var(--text)' },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground':
    { background: tint('working', 28) },
  '.cm-activeLine': { background: tint('text', 5) },
  '.cm-gutters': { border: 'none', background: 'var(--background)', color: 'var(--dim)' },
  '.cm-lineNumbers .cm-gutterElement': { paddingLeft: '10px' },
  '.cm-activeLineGutter': { background: 'none', color: 'var(--text)' },
  '.cm-foldGutter': { opacity: '0' },
  '.cm-gutters:hover .cm-foldGutter': { opacity: '1' },
  '.cm-foldPlaceholder': { border: 'none', background: 'var(--hover)', color: 'var(--dim)' },
  '.cm-selectionMatch, &.cm-focused .cm-matchingBracket': { background: tint('accent', 20) },
  '.cm-searchMatch': { background: tint('needs-you', 25) },
  '.cm-searchMatch-selected': { outline: '1px solid var(--needs-you)' },
  '.cm-specialChar': { color: 'var(--failed)' },
  '.cm-panels': { zIndex: '4', background: 'var(--sidebar)', color: 'var(--text)' },
  '.cm-panels-top, .cm-panels-bottom': { borderColor: 'var(--line)' },
  '.cm-panel.cm-search': { padding: '4px 26px 4px 10px' },
  '.cm-panel.cm-search label': {
    display: 'inline-block',
    color: 'var(--dim)',
    fontSize: '12px',
    verticalAlign: 'middle',
  },
  '.cm-panel.cm-search [type=checkbox]': { verticalAlign: 'middle' },
  '.cm-panel.cm-search [name=close]': { top: '6px', right: '10px', color: 'var(--dim)' },
  '.cm-textfield': { ...control, width: '140px', background: 'var(--background)' },
  '.cm-button': { ...control, padding: '2px 8px', background: 'none' },
  '.cm-button:hover, .cm-button:active': { background: 'var(--hover)' },
});

export const EDITING: Extension = [
  lineNumbers(),
  foldGutter(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  dropCursor(),
  rectangularSelection(),
  history(),
  indentOnInput(),
  bracketMatching(),
  search({ top: true }),
  syntaxHighlighting(colours),
  keymap.of([...searchKeymap, ...historyKeymap, ...foldKeymap, ...defaultKeymap, indentWithTab]),
  EditorState.allowMultipleSelections.of(true),
  EditorState.phrases.of(t.files.editorPhrases),
  theme,
];

/** Each language is fetched when a file first needs it. */
export function languageOf(path: string): LanguageDescription | null {
  return LanguageDescription.matchFilename(languages, nameOf(path));
}

/** Tab indents as the file's first lines do. */
export function indentationOf(doc: Text): Extension {
  const lines = [...doc.iterLines(1, Math.min(doc.lines, SAMPLED_LINES) + 1)];
  const indents = lines.flatMap((line) => /^(?:\t| {2,})(?=\t*[^\s*])/.exec(line) ?? []);
  const tabs = indents.filter((indent) => indent === '\t');
  const spaces = indents.filter((indent) => indent !== '\t').sort();
  return indentUnit.of(tabs.length > spaces.length ? '\t' : (spaces[0] ?? '  '));
}

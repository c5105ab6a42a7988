// What language servers add to the editor: marks, types under the pointer, and F12 to a definition.
// They know the file as it is saved.
import { linter, lintGutter, nextDiagnostic, setDiagnostics } from '@codemirror/lint';
import type { Extension, Text } from '@codemirror/state';
import { EditorView, hoverTooltip, keymap } from '@codemirror/view';
import { untrack } from 'svelte';
import type { Problem } from '../backend/contract';
import { t } from '../locale';
import { useFileLinks } from '../ui/file-links';
import { live } from '../ui/live.svelte';
import { useServices } from '../ui/services';

interface Shown {
  path: string;
  isUnsaved: boolean;
  /** Another one for each reading from the disk. */
  content: unknown;
}

const underline = (colour: string) => ({
  paddingBottom: '0',
  backgroundImage: 'none',
  textDecoration: `underline wavy var(--${colour}) 1px`,
  textDecorationSkipInk: 'none',
});
const dot = (colour: string) => ({ content: 'none', background: `var(--${colour})` });

const theme = EditorView.theme({
  '.cm-lintRange-error': underline('failed'),
  '.cm-lintRange-warning': underline('needs-you'),
  '.cm-gutter-lint': { width: '10px' },
  '.cm-gutter-lint .cm-gutterElement': { padding: '6px 0 0 3px' },
  '.cm-lint-marker': { width: '7px', height: '7px', borderRadius: '50%' },
  '.cm-lint-marker-error': dot('failed'),
  '.cm-lint-marker-warning': dot('needs-you'),
  '.cm-tooltip': {
    maxWidth: 'min(560px, 90vw)',
    maxHeight: '280px',
    overflow: 'auto',
    border: '1px solid var(--strong-line)',
    borderRadius: '8px',
    background: 'var(--raised)',
    boxShadow: 'var(--shadow)',
  },
  '.cm-tooltip-section:not(:first-child)': { borderTopColor: 'var(--line)' },
  '.cm-tooltip pre': { padding: '6px 10px' },
  '.cm-diagnostic': { padding: '5px 10px' },
  '.cm-diagnostic-error': { borderLeft: '3px solid var(--failed)' },
  '.cm-diagnostic-warning': { borderLeft: '3px solid var(--needs-you)' },
});

/** For a component's set-up. The result goes among the extensions of `view`. */
export function useLanguageServer(
  sessionId: () => string,
  file: Shown,
  view: () => EditorView | undefined,
): Extension {
  const { backend, toasts } = useServices();
  const links = useFileLinks();
  if (!backend.may('problems')) return [];

  const found = $derived(live(backend, 'problems', { sessionId: sessionId(), path: file.path }));
  $effect(() => {
    const [shown, problems = []] = [view(), found?.state.problems];
    void file.content;
    // Meanwhile the marks move with the text.
    if (!shown || file.isUnsaved) return;
    const marks = problems.map((problem) => markOf(problem, shown.state.doc));
    untrack(() => shown.dispatch(setDiagnostics(shown.state, marks)));
  });

  function placeAt({ state: { doc } }: EditorView, offset: number) {
    const { number, from } = doc.lineAt(offset);
    return { sessionId: sessionId(), path: file.path, line: number, column: offset - from + 1 };
  }

  async function goToDefinition(shown: EditorView) {
    if (file.isUnsaved) throw new Error(t.problems.saveFirst);
    const from = placeAt(shown, shown.state.selection.main.head);
    const [place] = await backend.call('code/definition', from);
    if (!place) throw new Error(t.problems.noDefinition);
    links?.open(place);
  }

  const types = hoverTooltip(async (shown, offset) => {
    const word = shown.state.wordAt(offset);
    if (!word || file.isUnsaved) return null;
    const markdown = await backend.call('code/hover', placeAt(shown, word.from)).catch(() => '');
    const dom = document.createElement('pre');
    dom.textContent = markdown.replace(/^(```|---).*\n?/gm, '').trim();
    return dom.textContent ? { pos: word.from, end: word.to, create: () => ({ dom }) } : null;
  });

  const run = (shown: EditorView) => (goToDefinition(shown).catch(toasts.report), true);
  const keys = keymap.of([
    { key: 'F8', run: nextDiagnostic },
    { key: 'F12', run },
  ]);
  return [linter(null), lintGutter(), types, keys, theme];
}

function markOf({ line, column, endLine, endColumn, severity, message, code }: Problem, doc: Text) {
  // The report may be of a longer text than the editor has read so far.
  const offsetOf = (number: number, inLine: number) => {
    const { from, to } = doc.line(Math.min(number, doc.lines));
    return Math.min(from + inLine - 1, to);
  };
  const from = offsetOf(line, column);
  const to = Math.max(from, offsetOf(endLine, endColumn));
  return { from, to, severity, message, source: code };
}

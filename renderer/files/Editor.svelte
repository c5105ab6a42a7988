<!-- CodeMirror on one file. Another file takes another instance. -->
<script lang="ts">
  import { EditorSelection, EditorState, StateEffect, type Extension } from '@codemirror/state';
  import { EditorView } from '@codemirror/view';
  import { untrack } from 'svelte';
  import { useLanguageServer } from '../problems/editor.svelte';
  import type { FocusWish } from '../ui/keyboard';
  import { EDITING, indentationOf, languageOf } from './extensions';
  import type { OpenFile } from './open-file.svelte';
  import type { FileTabs } from './tabs.svelte';

  interface Props {
    file: OpenFile;
    tabs: FileTabs;
    focus: FocusWish;
    wraps: boolean;
  }

  const props: Props = $props();
  const { file, tabs, focus } = untrack(() => ({ ...props }));
  let view = $state.raw<EditorView>();
  let language = $state.raw<Extension>([]);
  const isReadOnly = $derived(file.content?.kind === 'text' && file.content.isReadOnly);

  const problems = useLanguageServer(
    () => tabs.site.id,
    file,
    () => view,
  );

  function draw(parent: HTMLElement) {
    const made = untrack(() => {
      const dispatchTransactions = file.apply.bind(file);
      return new EditorView({
        parent,
        state: file.state,
        scrollTo: file.scroll,
        dispatchTransactions,
      });
    });
    const stop = file.listen((transactions) => made.update(transactions));
    view = made;
    return () => {
      view = undefined;
      stop();
      made.destroy();
    };
  }

  $effect(() => {
    // A file whose language cannot be fetched is still text.
    languageOf(file.path)
      ?.load()
      .then(
        (loaded) => (language = loaded),
        () => undefined,
      );
  });

  $effect(() => {
    const shown = view;
    if (!shown) return;
    const effects = StateEffect.reconfigure.of([
      EDITING,
      problems,
      language,
      indentationOf(shown.state.doc),
      props.wraps ? EditorView.lineWrapping : [],
      EditorState.readOnly.of(isReadOnly),
      EditorView.contentAttributes.of({ 'aria-label': file.path, tabindex: '0' }),
      EditorView.domEventObservers({ scroll: () => void (file.scroll = shown.scrollSnapshot()) }),
    ]);
    untrack(() => shown.dispatch({ effects }));
  });

  $effect(() => {
    const [shown, place] = [view, tabs.wanted];
    if (!shown || place?.path !== file.path) return;
    untrack(() => {
      tabs.wanted = undefined;
      // The line may be one that has just been written.
      if (place.line)
        void file
          .refresh()
          .then(() => view === shown && goTo(shown, place.line ?? 1, place.column));
    });
  });

  $effect(() => {
    if (!view || !focus.wantsFocus) return;
    focus.wantsFocus = false;
    untrack(() => view?.focus());
  });

  function goTo(shown: EditorView, number: number, column = 1) {
    const { doc } = shown.state;
    const line = doc.line(Math.max(1, Math.min(number, doc.lines)));
    const at = Math.min(line.from + Math.max(column, 1) - 1, line.to);
    const effects = EditorView.scrollIntoView(at, { y: 'center' });
    shown.dispatch({ selection: EditorSelection.cursor(at), effects });
  }
</script>

<div {@attach draw}></div>

<style>
  div {
    flex: 1;
    min-height: 0;
    overflow: hidden;
  }
</style>

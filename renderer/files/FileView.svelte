<!-- One open file. Another file takes another instance. -->
<script lang="ts" module>
  import { Stored } from '../ui/stored.svelte';

  const wraps = new Stored('files.wraps', false);
  const LINE_ENDS = { '\n': 'LF', '\r\n': 'CRLF', '\r': 'CR' };
  const ENCODINGS = [
    ...['UTF-8', 'UTF-16LE', 'UTF-16BE', 'Shift_JIS', 'EUC-JP', 'GB18030', 'Big5', 'EUC-KR'],
    ...[0, 1, 2, 3, 4, 5, 6, 7].map((page) => `Windows-125${page}`),
    ...['ISO-8859-1', 'ISO-8859-2', 'ISO-8859-15', 'KOI8-R'],
  ];
</script>

<script lang="ts">
  import MessageSquareQuote from '@lucide/svelte/icons/message-square-quote';
  import { untrack } from 'svelte';
  import { language, t } from '../locale';
  import { COMMAND_KEY, isCommand, type FocusWish } from '../ui/keyboard';
  import Menu, { type MenuItem } from '../ui/Menu.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import Segments from '../ui/Segments.svelte';
  import Select, { named } from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import Editor from './Editor.svelte';
  import FileNotices from './FileNotices.svelte';
  import type { Files } from './files.svelte';
  import ImagePreview from './ImagePreview.svelte';
  import MarkdownPreview from './MarkdownPreview.svelte';
  import type { OpenFile } from './open-file.svelte';

  interface Props {
    file: OpenFile;
    files: Files;
    focus: FocusWish;
    quote?: (heading: string, text: string) => void;
  }

  const props: Props = $props();
  const { file, files, focus, quote } = untrack(() => ({ ...props }));
  const { backend, shell, toasts } = useServices();
  const words = t.files;
  const { content, state: editing } = $derived(file);
  const text = $derived(content?.kind === 'text' ? content : undefined);
  const preview = $derived(
    /\.svg$/i.test(file.path) ? 'svg' : /\.(md|markdown)$/i.test(file.path) && 'markdown',
  );
  const doc = $derived(editing?.doc);
  const showsEditor = $derived(doc !== undefined && !(file.showsPreview && preview));
  let root: HTMLElement;
  const caret = $derived.by(() => {
    const at = editing?.selection.main.head ?? 0;
    const line = editing?.doc.lineAt(at);
    return { line: line?.number ?? 1, column: at - (line?.from ?? 0) + 1 };
  });
  const items = $derived<MenuItem[]>([
    ...(backend.may('editor/open') ? [{ label: words.openOutside, run: openOutside }] : []),
    { label: words.copyPath, run: () => shell.copy(file.path) },
    { label: wraps.value ? words.unwrap : words.wrap, run: () => (wraps.value = !wraps.value) },
    ...(backend.may('files/save')
      ? [
          { label: words.saveAll, run: () => files.saveAll() },
          { label: words.discard, run: () => file.discard(), disabled: !file.isUnsaved },
        ]
      : []),
    { label: words.closeSaved, run: () => files.closeSaved() },
  ]);

  function openOutside() {
    return backend.call('editor/open', {
      sessionId: files.site.id,
      path: file.path,
      line: caret.line,
    });
  }

  /** Without a selection, the caret's line. */
  function quoteSelection() {
    if (!editing) return;
    const { doc, selection } = editing;
    const ranges = selection.ranges.filter(({ empty }) => !empty);
    for (const { from, to } of ranges.length > 0 ? ranges : [doc.lineAt(selection.main.head)]) {
      const [first, last] = [from, Math.max(from, to - 1)].map((at) => doc.lineAt(at).number);
      const place = `${file.path}:${first}${first === last ? '' : `-${last}`}`;
      quote?.(words.quoted(place, file.isUnsaved), doc.sliceString(from, to).replace(/\n$/, ''));
    }
  }

  function onkeydown(event: KeyboardEvent) {
    if (!quote || !isCommand(event, 'L')) return;
    event.preventDefault();
    quoteSelection();
  }

  function sizeOf(bytes: number): string {
    const step = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
    const unit = ['byte', 'kilobyte', 'megabyte', 'gigabyte'][step];
    return (bytes / 1000 ** step).toLocaleString(language, {
      style: 'unit',
      unit,
      maximumFractionDigits: 1,
    });
  }

  /** A button that goes would take the keyboard with it. */
  const refocus = () => (focus.wantsFocus = true);

  $effect(() => file.follow());
  $effect(() => {
    if (!focus.wantsFocus || showsEditor || !(content ?? file.problem)) return;
    focus.wantsFocus = false;
    (root.querySelector('article') ?? root).focus();
  });
  $effect(() => {
    if (files.tabs.wanted?.path === file.path && files.tabs.wanted.line) file.showsPreview = false;
  });
</script>

<div bind:this={root} class="file" role="presentation" tabindex="-1" {onkeydown}>
  <header class="row">
    <span class="path mono clip grow dim" title={file.path}>
      <bdi>{file.path}{content?.leadsTo ? ` → ${content.leadsTo}` : ''}</bdi>
    </span>
    {#if preview && editing}
      <Segments
        label={words.view}
        options={words.views}
        bind:value={
          () => (file.showsPreview ? 'preview' : 'source'),
          (view) => (file.showsPreview = view === 'preview')
        }
      />
    {/if}
    {#if file.isUnsaved}
      <button
        class="button"
        title="{COMMAND_KEY} S"
        disabled={file.isOutdated}
        onclick={() => file.save().then(refocus)}
      >
        {t.common.save}
      </button>
    {/if}
    {#if quote && showsEditor}
      <button
        class="icon-button"
        aria-label={words.quote}
        title="{words.quote} ({COMMAND_KEY} L)"
        onclick={quoteSelection}
      >
        <MessageSquareQuote size={14} />
      </button>
    {/if}
    <Menu label={words.fileActions} {items} />
  </header>

  {#if doc}
    <FileNotices {file} ondone={refocus} />
    {#if showsEditor}
      <Editor {file} tabs={files.tabs} {focus} wraps={wraps.value} />
    {:else if preview === 'svg'}
      <ImagePreview
        name={file.path}
        source="data:image/svg+xml,{encodeURIComponent(doc.toString())}"
      />
    {:else}
      <MarkdownPreview text={doc.toString()} path={file.path} {files} />
    {/if}
    <footer class="row dim">
      <span class="clip grow">{words.caret(caret.line, caret.column)}</span>
      {#if text?.isReadOnly}<span>{words.readOnly}</span>{/if}
      {#if text}
        <span>{text.lineEnds.map((end) => LINE_ENDS[end]).join(' + ')}</span>
        {#if text.encoding.endsWith('-BOM') || !backend.may('files/save')}
          <span>{text.encoding}</span>
        {:else}
          <Select
            class=""
            aria-label={words.encoding}
            title={words.encoding}
            placeholder="{text.encoding}{text.isUnsure ? '?' : ''}"
            choices={named(ENCODINGS)}
            bind:value={
              () => (text.isUnsure ? '' : text.encoding), (name) => void file.readAs(name)
            }
          />
        {/if}
      {/if}
    </footer>
  {:else if file.problem}
    <Placeholder kind="error" title={words.cannotOpen} text={file.problem}>
      <button class="button" onclick={() => file.refresh()}>{t.common.tryAgain}</button>
    </Placeholder>
  {:else if content?.kind === 'image'}
    <ImagePreview
      name={file.path}
      source="data:{content.mediaType};base64,{content.data}"
      size={sizeOf(content.size)}
    />
  {:else if content?.kind === 'binary' || content?.kind === 'huge'}
    <Placeholder title={words.unshown[content.kind](sizeOf(content.size))}>
      {#if backend.may('editor/open')}
        <button class="button" onclick={() => openOutside().catch(toasts.report)}>
          {words.openOutside}
        </button>
      {/if}
    </Placeholder>
  {:else if content?.kind === 'missing' || content?.kind === 'other'}
    <Placeholder title={words.absent[content.kind]} />
  {:else}
    <Placeholder kind="loading" title={t.common.loading} />
  {/if}
</div>

<style>
  .file {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    outline: none;
  }
  header {
    flex: none;
    gap: 4px;
    height: 32px;
    padding: 0 8px 0 12px;
  }
  /* A long path loses its start. */
  .path {
    direction: rtl;
    text-align: left;
  }
  header .button {
    padding: 1px 9px;
    font-size: 12px;
  }
  footer {
    flex: none;
    gap: 12px;
    height: 24px;
    padding: 0 12px;
    border-top: 1px solid var(--line);
    font-size: 11px;
    white-space: nowrap;
  }
</style>

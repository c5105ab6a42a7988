<!-- The text field, with its suggestions, history and pastes. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { t } from '../locale';
  import { isComposing, movedIndex } from '../ui/keyboard';
  import OptionList, { type Option } from '../ui/OptionList.svelte';
  import { useServices } from '../ui/services';
  import { Completer } from './completer.svelte';
  import type { Draft } from './draft.svelte';
  import type { InputHistory } from './input-history';

  interface Props {
    sessionId: string;
    draft: Draft;
    history: InputHistory;
    placeholder: string;
    onsubmit: () => void;
    /** Gets the keys that the field has no use for. */
    onkey: (event: KeyboardEvent) => void;
  }

  const { sessionId, draft, history, placeholder, onsubmit, onkey }: Props = $props();
  const { backend, toasts } = useServices();
  const id = $props.id();
  const completer = new Completer(
    backend,
    untrack(() => sessionId),
  );
  let field: HTMLTextAreaElement;

  const beforeCursor = () => field.value.slice(0, field.selectionStart);

  export function focus() {
    field.focus();
  }

  export async function compose(text: string) {
    draft.text = text;
    await tick();
    field.focus();
    await completer.update(text);
  }

  function replace(text: string, from: number, to = field.selectionEnd) {
    field.setRangeText(text, from, to, 'end');
    draft.text = field.value;
  }

  /** Enter on a command or its argument also runs it. Tab only fills it in. */
  function accept({ value }: Option, run: boolean) {
    const { offer } = completer;
    if (!offer) return;
    const runs = run && offer.kind !== 'file';
    replace(runs || offer.kind === 'argument' ? value : `${value} `, offer.from);
    completer.close();
    if (runs) onsubmit();
    else if (offer.kind === 'command') void completer.update(beforeCursor());
  }

  function steerSuggestions(event: KeyboardEvent): boolean {
    const items = completer.offer?.items ?? [];
    const moved = movedIndex(event, completer.index, items.length);
    const selected = completer.isFor(beforeCursor()) ? items[completer.index] : undefined;
    const accepts = !event.shiftKey && (event.key === 'Enter' || event.key === 'Tab');
    if (moved !== undefined) completer.index = moved;
    else if (event.key === 'Escape' && items.length > 0) completer.close();
    else if (accepts && selected) accept(selected, event.key === 'Enter');
    else return false;
    return true;
  }

  function recall({ key, shiftKey }: KeyboardEvent): boolean {
    if (shiftKey || (key !== 'ArrowUp' && key !== 'ArrowDown')) return false;
    const atEdge = field.selectionEnd === (key === 'ArrowUp' ? 0 : field.value.length);
    const untouched =
      history.isRecalled(field.value) && field.selectionStart === field.value.length;
    if (!atEdge && !untouched) return false;
    const text = history.step(key === 'ArrowUp' ? 'back' : 'forward', field.value);
    if (text !== undefined) replace(text, 0, field.value.length);
    return text !== undefined;
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (plain && (steerSuggestions(event) || recall(event))) return event.preventDefault();
    if (event.key !== 'Enter' || event.shiftKey) return onkey(event);
    event.preventDefault();
    completer.close();
    onsubmit();
  }

  function onpaste(event: ClipboardEvent) {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const images = [...(event.clipboardData?.files ?? [])].filter(({ type }) =>
      type.startsWith('image/'),
    );
    // Office programs put a picture of the copied text beside the text itself.
    if (images.length > 0 && (!text || images.some(({ name }) => text.includes(name)))) {
      event.preventDefault();
      for (const image of images) draft.attach(image).catch(toasts.report);
      return;
    }
    const marker = draft.fold(text);
    if (!marker) return;
    event.preventDefault();
    replace(marker, field.selectionStart);
  }
</script>

{#if completer.offer}
  <div class="popup">
    <OptionList
      {id}
      label={t.composer.suggestions}
      options={completer.offer.items}
      index={completer.index}
      onpick={(option) => accept(option, true)}
    />
  </div>
{/if}
<textarea
  bind:this={field}
  bind:value={draft.text}
  aria-label={t.composer.label}
  aria-autocomplete="list"
  aria-controls={completer.offer ? id : undefined}
  aria-activedescendant={completer.offer ? `${id}-${completer.index}` : undefined}
  {placeholder}
  {onkeydown}
  {onpaste}
  oninput={() => completer.update(beforeCursor())}
  onblur={() => completer.close()}></textarea>

<style>
  .popup {
    inset: auto 0 calc(100% + 6px);
  }
  textarea {
    field-sizing: content;
    width: 100%;
    min-height: 2lh;
    max-height: 35vh;
    padding: 0;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
  }
</style>

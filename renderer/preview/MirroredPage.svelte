<!-- A page in a browser without a window, as its pictures. It takes the mouse and the keys. -->
<script lang="ts">
  import type { CommandParams, TopicEvent } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import type { EnginePage } from './page.svelte';

  type Input = CommandParams<'preview/input'>['input'];

  const { page, isVisible }: { page: EnginePage; isVisible: boolean } = $props();
  const { toasts } = useServices();
  let picture = $state.raw<TopicEvent<'preview/picture'>['picture']>(null);
  let image = $state<HTMLImageElement>();
  /** Takes the keys, since only a field is given what an input method composes. */
  let keys: HTMLTextAreaElement;
  let unanswered = 0;

  async function pass(input: Input) {
    unanswered++;
    await page.backend.call('preview/input', { ...page.at, input }).catch(() => undefined);
    unanswered--;
  }

  function mouse(kind: 'move' | 'down' | 'up', event: MouseEvent) {
    if (!image || !picture || event.button !== 0 || (kind === 'move' && unanswered > 0)) return;
    const { left, top, width } = image.getBoundingClientRect();
    const scale = picture.width / width;
    const [x, y] = [(event.clientX - left) * scale, (event.clientY - top) * scale];
    void pass({ mouse: kind, x, y, clicks: Math.min(3, event.detail) });
    if (kind !== 'down') return;
    event.preventDefault();
    keys.focus({ preventScroll: true });
  }

  function press(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey, altKey, shiftKey, isComposing } = event;
    const isCommand = ctrlKey || metaKey;
    // Tab is the way out, and the window keeps its own shortcuts.
    if (isComposing || /^(Tab|Shift|Control|Meta|Alt.*|Dead|Process|Unidentified)$/.test(key))
      return;
    if (key.length === 1 && (isCommand ? !/^[az]$/i.test(key) : !/^[ -~]$/.test(key))) return;
    event.preventDefault();
    event.stopPropagation();
    const held = [
      isCommand && 'ControlOrMeta',
      altKey && key.length > 1 && 'Alt',
      shiftKey && 'Shift',
    ];
    void pass({ key: [...held, key].filter(Boolean).join('+') });
  }

  function insert(event: Event) {
    if ((event as InputEvent).isComposing || !keys.value) return;
    void pass({ text: keys.value });
    keys.value = '';
  }

  $effect(() => {
    if (!isVisible) return;
    return page.backend.subscribe(
      'preview/picture',
      page.at,
      (event) => (picture = event.picture),
      toasts.report,
    );
  });
</script>

<div
  role="presentation"
  onmousemove={(event) => mouse('move', event)}
  onmousedown={(event) => mouse('down', event)}
  onmouseup={(event) => mouse('up', event)}
  onwheel={({ deltaX, deltaY }) => unanswered < 3 && pass({ wheel: [deltaX, deltaY] })}
>
  {#if picture}
    <img
      bind:this={image}
      src="data:image/jpeg;base64,{picture.data}"
      alt={t.preview.page}
      draggable="false"
    />
  {/if}
  <textarea
    bind:this={keys}
    aria-label={t.preview.keys}
    onkeydown={press}
    oninput={insert}
    oncompositionend={insert}></textarea>
</div>

<style>
  div {
    display: flex;
    align-items: center;
    justify-content: center;
    height: 100%;
  }
  img {
    max-width: 100%;
    max-height: 100%;
  }
  div:has(:focus-visible) img {
    outline: 1px solid var(--accent);
    outline-offset: -1px;
  }
  textarea {
    position: absolute;
    width: 1px;
    height: 1px;
    opacity: 0;
    pointer-events: none;
  }
</style>

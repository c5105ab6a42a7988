<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { isComposing, movedIndex } from '../ui/keyboard';
  import OptionList, { type Option } from '../ui/OptionList.svelte';
  import { search, type PaletteSource } from './search';

  const props: { source: PaletteSource; onclose: () => void } = $props();
  const { source, onclose } = untrack(() => ({ ...props }));
  const id = $props.id();
  let entries = $state.raw(untrack(() => source.entries()));
  let typed = $state('');
  let index = $state(0);
  const found = $derived(search(entries, typed));
  const options = $derived(
    found.map(({ label, description }, at) => ({ value: String(at), label, description })),
  );

  // Without the commands, the rest still works.
  source.commands().then(
    (commands) => (entries = [...entries, ...commands]),
    () => undefined,
  );

  async function pick(option: Option | undefined) {
    const entry = found[Number(option?.value)];
    if (!entry) return;
    // Nothing behind a modal dialog can take the focus.
    onclose();
    await tick();
    entry.run();
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const moved = movedIndex(event, index, options.length);
    if (moved !== undefined) index = moved;
    else if (event.key === 'Enter') void pick(options[index]);
    else return;
    event.preventDefault();
  }
</script>

<Dialog title={t.palette.title} {onclose}>
  <div class="palette">
    <!-- svelte-ignore a11y_autofocus -->
    <input
      class="field"
      role="combobox"
      aria-label={t.palette.title}
      aria-controls={id}
      aria-expanded="true"
      aria-activedescendant={options.length > 0 ? `${id}-${index}` : undefined}
      placeholder={t.palette.placeholder}
      spellcheck="false"
      autofocus
      bind:value={typed}
      oninput={() => (index = 0)}
      {onkeydown}
    />
    <OptionList {id} label={t.palette.title} {options} {index} onpick={pick} />
    {#if options.length === 0}<p class="dim">{t.common.noMatch}</p>{/if}
  </div>
</Dialog>

<style>
  .palette {
    height: calc(min(300px, 45vh) + 42px);
  }
  input {
    width: 100%;
    margin-bottom: 8px;
    padding: 6px 9px;
  }
  p {
    padding: 4px 8px;
  }
</style>

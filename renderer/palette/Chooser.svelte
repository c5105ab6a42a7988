<!-- A dialog in which typing narrows a list. -->
<script lang="ts">
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { isComposing, movedIndex } from '../ui/keyboard';
  import OptionList, { type Option } from '../ui/OptionList.svelte';

  interface Props {
    title: string;
    placeholder: string;
    typed: string;
    options: Option[];
    /** Shown while there is no option. */
    note?: string;
    onpick: (index: number) => unknown;
    onclose: () => void;
  }

  let {
    title,
    placeholder,
    typed = $bindable(),
    options,
    note = t.common.noMatch,
    onpick,
    onclose,
  }: Props = $props();
  const id = $props.id();
  let index = $state(0);

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const moved = movedIndex(event, index, options.length);
    if (moved !== undefined) index = moved;
    else if (event.key === 'Enter') onpick(index);
    else return;
    event.preventDefault();
  }
</script>

<Dialog {title} {onclose}>
  <div class="palette">
    <!-- svelte-ignore a11y_autofocus -->
    <input
      class="field"
      role="combobox"
      aria-label={title}
      aria-controls={id}
      aria-expanded="true"
      aria-activedescendant={options.length > 0 ? `${id}-${index}` : undefined}
      {placeholder}
      spellcheck="false"
      autofocus
      bind:value={typed}
      oninput={() => (index = 0)}
      {onkeydown}
    />
    <OptionList
      {id}
      label={title}
      {options}
      {index}
      onpick={(option) => onpick(options.indexOf(option))}
    />
    {#if options.length === 0}<p class="dim">{note}</p>{/if}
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

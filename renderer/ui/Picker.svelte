<!-- A pill that opens a list of choices above itself, with a filter. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { t } from '../locale';
  import { messageOf } from './format';
  import { isComposing, movedIndex } from './keyboard';
  import OptionList, { type Option } from './OptionList.svelte';

  interface Props {
    label: string;
    shown: string;
    value: string | null;
    danger?: boolean;
    load: () => Option[] | Promise<Option[]>;
    onpick: (value: string) => void;
  }

  const { label, shown, value, danger = false, load, onpick }: Props = $props();
  const id = $props.id();
  let pill: HTMLElement;
  let open = $state(false);
  let all = $state.raw<Option[]>([]);
  let note = $state('');
  let filter = $state('');
  let index = $state(0);
  const options = $derived(
    all.filter((each) => (each.label ?? each.value).toLowerCase().includes(filter.toLowerCase())),
  );

  async function show() {
    [open, filter, note] = [true, '', t.common.loading];
    try {
      all = await load();
      index = Math.max(
        0,
        options.findIndex((each) => each.value === value),
      );
      note = t.common.noMatch;
    } catch (error) {
      note = messageOf(error);
    }
  }

  function close(picked?: Option) {
    open = false;
    pill.focus();
    if (picked) onpick(picked.value);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const moved = movedIndex(event, index, options.length);
    if (moved !== undefined) index = moved;
    else if (event.key === 'Enter') close(options[index]);
    else if (event.key === 'Escape') close();
    else return;
    event.preventDefault();
  }
</script>

<button
  bind:this={pill}
  class={['pill', { danger }]}
  aria-label="{label}: {value ?? shown}"
  aria-haspopup="listbox"
  aria-expanded={open}
  onmousedown={(event) => open && event.preventDefault()}
  onclick={() => (open ? close() : show())}
>
  <span class="clip">{shown}</span><ChevronDown size={12} />
</button>
{#if open}
  <div class="popup">
    <OptionList {id} {label} {options} {index} onpick={close} />
    {#if options.length === 0}<p class="dim">{note}</p>{/if}
    <input
      class="field"
      role="combobox"
      aria-label={t.common.filter}
      aria-controls={id}
      aria-expanded="true"
      aria-activedescendant="{id}-{index}"
      placeholder={t.common.filter}
      bind:value={filter}
      oninput={() => (index = 0)}
      onblur={() => (open = false)}
      {onkeydown}
      {@attach (input) => input.focus()}
    />
  </div>
{/if}

<style>
  .danger {
    border-color: var(--failed);
    color: var(--failed);
  }
  .popup {
    bottom: calc(100% + 6px);
    left: 0;
    width: min(400px, 100%);
  }
  p {
    padding: 4px 8px;
  }
  input {
    width: 100%;
    margin-top: 4px;
  }
</style>

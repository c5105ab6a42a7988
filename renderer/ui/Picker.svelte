<!-- A pill that opens a list of choices above itself, with a filter. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { t } from '../locale';
  import { messageOf } from './format';
  import { isComposing, movedIndex } from './keyboard';
  import OptionList, { type Option } from './OptionList.svelte';
  import Popover from './Popover.svelte';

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
    if (picked) onpick(picked.value);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const moved = movedIndex(event, index, options.length);
    if (moved !== undefined) index = moved;
    else if (event.key === 'Enter') close(options[index]);
    else return;
    event.preventDefault();
  }
</script>

<Popover
  {label}
  side="top"
  align="start"
  width={400}
  bind:open={() => open, (is) => (is ? show() : close())}
>
  {#snippet button(props)}
    <button {...props} class={['pill', { danger }]} aria-label="{label}: {value ?? shown}">
      <span class="clip">{shown}</span><ChevronDown size={12} />
    </button>{/snippet}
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
    {onkeydown}
  />
</Popover>

<style>
  .danger {
    border-color: var(--failed);
    color: var(--failed);
  }
  p {
    padding: 4px 8px;
  }
  input {
    width: 100%;
    margin-top: 4px;
  }
</style>

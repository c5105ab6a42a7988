<script lang="ts" module>
  export interface Choice<Value> {
    value: Value;
    label?: string;
    description?: string;
    disabled?: boolean;
    lang?: string;
  }

  export function named(values: string[]): Choice<string>[] {
    return values.map((value) => ({ value }));
  }

  export function choicesFrom<Value extends string>(labels: Partial<Record<Value, string>>) {
    return Object.entries(labels).map(([value, label]) => ({ value, label }) as Choice<Value>);
  }
</script>

<script lang="ts" generics="Value">
  import Check from '@lucide/svelte/icons/check';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { Select } from 'bits-ui';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { closingOnEscape, layerOf, PLACEMENT } from './floating';

  interface Props extends Omit<HTMLButtonAttributes, 'value'> {
    value: Value;
    choices: Choice<Value>[];
    /** Shown while the value is none of the choices. */
    placeholder?: string;
  }

  let {
    value = $bindable(),
    choices,
    placeholder,
    class: look = 'field',
    ...rest
  }: Props = $props();
  const listId = $props.id();
  let open = $state(false);
  let trigger = $state<HTMLElement | null>(null);
  // The library takes strings, and an empty one for no choice.
  const items = $derived(
    choices.map((choice, index) => ({
      ...choice,
      value: String(index),
      label: choice.label ?? String(choice.value),
    })),
  );
  const chosen = $derived(items[choices.findIndex((choice) => choice.value === value)]);
  const close = closingOnEscape(() => (open = false));

  function choose(index: string) {
    const choice = choices[Number(index)];
    if (index && choice) value = choice.value;
  }
</script>

<Select.Root type="single" {items} bind:open bind:value={() => chosen?.value ?? '', choose}>
  <Select.Trigger
    bind:ref={trigger}
    id={rest.id ?? undefined}
    disabled={rest.disabled}
    onkeydown={(event) => open && close(event)}
  >
    {#snippet child({ props })}
      <button
        {...rest}
        {...props}
        type="button"
        role="combobox"
        aria-expanded={open}
        aria-controls={listId}
        class={['select', look]}
      >
        <span class="clip grow">{chosen?.label ?? placeholder}</span><ChevronDown size={12} />
      </button>
    {/snippet}
  </Select.Trigger>
  <Select.Portal to={layerOf(trigger)}>
    <Select.Content {...PLACEMENT} id={listId} class="floating choices" align="start">
      {#each items as { value, label, description, disabled, lang } (value)}
        <Select.Item class="item row" {value} {label} {disabled} {lang}>
          <Check size={12} opacity={Number(value === chosen?.value)} />
          <span class="clip">{label}</span>
          {#if description}<span class="dim grow">{description}</span>{/if}
        </Select.Item>
      {/each}
    </Select.Content>
  </Select.Portal>
</Select.Root>

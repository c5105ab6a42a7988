<!-- One of a plugin's settings, drawn from its schema. An empty field takes the default. -->
<script lang="ts">
  import type { ListedPlugin } from '../backend/contract';
  import { t } from '../locale';
  import Select from '../ui/Select.svelte';

  interface Props {
    name: string;
    spec: NonNullable<ListedPlugin['settings']>[string];
    value: unknown;
    onsave: (value: unknown) => void;
  }

  const { name, spec, value, onsave }: Props = $props();
  const choices = $derived(Array.isArray(spec.enum) ? (spec.enum as unknown[]) : undefined);
  const spell = (given: unknown) =>
    given === undefined ? '' : typeof given === 'string' ? given : JSON.stringify(given);
  let isWrong = $state(false);

  function save(text: string) {
    isWrong = false;
    if (text.trim() === '') return onsave(undefined);
    try {
      onsave(spec.type === 'string' ? text : JSON.parse(text));
    } catch {
      isWrong = true;
    }
  }
</script>

<label class="row">
  <span class="grow">{name} <span class="dim">{spec.description}</span></span>
  {#if spec.type === 'boolean'}
    <input
      type="checkbox"
      checked={(value ?? spec.default) === true}
      onchange={({ currentTarget }) => onsave(currentTarget.checked)}
    />
  {:else if choices}
    <Select
      choices={choices.map((choice) => ({ value: choice, label: spell(choice) }))}
      bind:value={() => value ?? spec.default, onsave}
    />
  {:else}
    <input
      class="field"
      value={spell(value)}
      placeholder={spell(spec.default)}
      onchange={({ currentTarget }) => save(currentTarget.value)}
    />
  {/if}
</label>
{#if isWrong}<p class="problem" role="alert">{t.plugins.notJson}</p>{/if}

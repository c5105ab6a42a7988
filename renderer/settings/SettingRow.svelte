<!-- One setting, saved as soon as it changes. An empty field leaves it to the weaker layers. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import Select, { named } from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import type { Layer, Value } from './layer.svelte';
  import Modes from './Modes.svelte';
  import type { Field } from './pages';
  import Row from './Row.svelte';

  const { field, layer, models }: { field: Field; layer: Layer; models: string[] } = $props();
  const { toasts } = useServices();
  const id = $props.id();
  const { key, kind } = $derived(field);
  const words = $derived(t.settings.fields[key]);
  const own = $derived(layer.own(key) as string | number | boolean | string[] | undefined);
  const inherited = $derived(layer.inherited(key) as typeof own);
  const saved = $derived(Array.isArray(own) ? own.join('\n') : String(own ?? ''));
  const choices = $derived([...new Set([...(field.choices ?? models), ...(saved ? [saved] : [])])]);
  const described = $derived({ id, 'aria-describedby': `${id}-hint` });
  const keywords = $derived([
    key,
    saved,
    ...(field.choices ?? []),
    ...(kind === 'mode' ? Object.entries(t.composer.modes).flat() : []),
  ]);
  let problem = $state('');
  /** What has been typed and not yet saved, and the way to save it where it was typed. */
  let unsaved: (() => Promise<void>) | undefined;

  function saver(value: Value) {
    const [target, path] = [layer, key.split('.')];
    return () => target.save(path, value);
  }

  function valueOf(typed: string): Value {
    const text = typed.trim();
    if (text === '') return undefined;
    if (kind === 'list')
      return text.split(/\s*\n\s*/).map((line) => (field.ofNumbers ? numberIn(line) : line));
    return kind === 'number' ? numberIn(text) : text;
  }

  /** A text that is no number goes to the engine as it is, which says what is wrong with it. */
  function numberIn(text: string): number | string {
    const number = Number(text.normalize('NFKC'));
    return Number.isFinite(number) ? number : text;
  }

  async function save(value: Value) {
    [unsaved, problem] = [undefined, ''];
    await saver(value)().catch((error: unknown) => (problem = messageOf(error)));
  }

  type Typing = Event & { currentTarget: { value: string } };
  const typing = {
    oninput({ currentTarget }: Typing) {
      unsaved = saver(valueOf(currentTarget.value));
      // Left until the field is, its going would move what the user is clicking on.
      problem = '';
    },
    onchange: ({ currentTarget }: Typing) => save(valueOf(currentTarget.value)),
  };

  // Esc closes the dialog without a change event.
  onDestroy(() => void unsaved?.().catch(toasts.report));
</script>

<svelte:window onbeforeunload={() => void unsaved?.().catch(toasts.report)} />

<Row
  id={kind === 'mode' ? undefined : id}
  label={words[0]}
  hint={words[1]}
  {problem}
  {keywords}
  stacked={kind === 'list' || kind === 'mode'}
>
  {#if kind === 'mode'}
    <Modes label={words[0]} chosen={saved} inherited={String(inherited)} onchoose={save} />
  {:else if kind === 'switch'}
    <input
      {...described}
      type="checkbox"
      role="switch"
      checked={(own ?? inherited) === true}
      onchange={({ currentTarget: { checked } }) =>
        save(checked === inherited ? undefined : checked)}
    />
  {:else if kind === 'choice' || kind === 'model'}
    <Select
      {...described}
      style="width: 260px; max-width: 100%"
      choices={[
        { value: '', label: t.settings.inherited(String(inherited ?? '')) },
        ...named(choices),
      ]}
      bind:value={() => saved, (chosen) => save(valueOf(chosen))}
    />
  {:else if kind === 'list'}
    <div class="grow">
      <textarea {...described} {...typing} class="field mono" spellcheck="false" value={saved}
      ></textarea>
      {#if Array.isArray(inherited) && inherited.length > 0}
        <p class="dim">{t.settings.alsoInForce(inherited.join(', '))}</p>
      {/if}
    </div>
  {:else}
    <input
      {...described}
      {...typing}
      class={['field', kind === 'number' ? 'number' : 'mono']}
      inputmode={kind === 'number' ? 'decimal' : 'text'}
      spellcheck="false"
      placeholder={String(inherited ?? '')}
      value={saved}
    />
  {/if}
</Row>

<style>
  input.mono {
    width: 260px;
    max-width: 100%;
  }
  .number {
    width: 90px;
    text-align: end;
  }
  textarea {
    display: block;
    width: 100%;
    max-height: 12lh;
    field-sizing: content;
    resize: none;
  }
  p {
    margin-top: 4px;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>

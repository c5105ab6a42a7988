<!-- The skills or the hooks that are in force, and what is wrong with those that are not. -->
<script lang="ts">
  import { t } from '../locale';
  import Row from './Row.svelte';
  import { useSearch } from './search';
  import type { Extensions } from './servers';

  type Item = NonNullable<Extensions['hooks']>['items'][number];

  const { kind, extensions }: { kind: 'skills' | 'hooks'; extensions: Extensions } = $props();
  const FIRST_SHOWN = 8;
  const search = useSearch();
  const words = $derived(t.settings[kind]);
  const items = $derived(extensions[kind]?.items ?? []);
  const textOf = ({ name, detail }: Item) => `${name} ${detail}`;
  const found = $derived(search.among(items, words.title, textOf));
  let showsAll = $state(false);
</script>

<Row
  label={words.title}
  hint={extensions[kind] ? words.hint : t.settings.pluginIsOff(kind)}
  keywords={[kind, ...items.map(textOf)]}
  stacked
>
  <div class="grow">
    {#each extensions[kind]?.problems ?? [] as problem, index (index)}<p class="warning">
        {problem}
      </p>{/each}
    {#if found.length > 0}
      <ul aria-label={words.title}>
        {#each showsAll ? found : found.slice(0, FIRST_SHOWN) as item, index (index)}
          <li>
            <code>{item.name}</code>
            <div>
              <p>{item.detail}</p>
              <p class="dim">{item.file ?? t.settings.builtIn}</p>
            </div>
          </li>
        {/each}
      </ul>
      {#if !showsAll && found.length > FIRST_SHOWN}
        <button class="button" onclick={() => (showsAll = true)}>
          {t.settings.showAll(found.length)}
        </button>
      {/if}
    {:else if extensions[kind]}<p class="dim">{t.settings.none}</p>{/if}
  </div>
</Row>

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    display: flex;
    flex-wrap: wrap;
    gap: 0 12px;
    padding: 3px 0;
  }
  code {
    flex: 0 0 140px;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  li div {
    flex: 1 1 260px;
    min-width: 0;
  }
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .warning {
    padding-bottom: 4px;
    color: var(--needs-you);
  }
  button {
    margin-top: 4px;
  }
</style>

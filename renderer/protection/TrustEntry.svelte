<!-- One thing that waits for trust: what it would do, and how it has changed. -->
<script lang="ts">
  import { t } from '../locale';
  import { describe, type TrustItem } from './effects';
  import { spell, spellChange, withVisibleCharacters } from './spell';

  const { item }: { item: TrustItem } = $props();
  const { change, name, source, value } = $derived(item);
  const { effects, isSummary } = $derived(describe(item));
  const SIGNS = { added: '+', removed: '-', changed: '~' };
  const differences = $derived(
    change?.before === undefined
      ? (change?.files ?? []).map(({ path, type }) => ({
          sign: SIGNS[type],
          text: `${withVisibleCharacters(path)} (${t.trust.files[type]})`,
        }))
      : spellChange(change.before, value),
  );
  const origin = $derived(
    withVisibleCharacters(value === undefined ? source : `${source} · ${name}`),
  );
</script>

<li>
  {#each effects as { words, subject }, index (index)}
    <p class="row">
      <span class="grow">{words}</span>
      {#if change && index === 0}<span class="pill">{t.trust.changes[change.type]}</span>{/if}
    </p>
    {#if subject !== undefined && (isSummary || differences.length === 0)}
      <pre class="mono">{subject}</pre>
    {/if}
  {/each}
  {#if differences.length > 0}
    {#if isSummary}<p class="dim">{t.trust.differences}</p>{/if}
    <div class="lines mono">
      {#each differences as { sign, text }, index (index)}
        <svelte:element this={sign === '+' ? 'ins' : sign === '-' ? 'del' : 'span'}>
          {`${sign} ${text}`}
        </svelte:element>
      {/each}
    </div>
  {/if}
  {#if isSummary || change?.before !== undefined}
    <details>
      <summary class="origin dim">{origin}</summary>
      <pre class="mono">{spell(value)}</pre>
    </details>
  {:else}
    <p class="origin dim">{origin}</p>
  {/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
    padding: 9px 12px;
  }
  .row {
    align-items: start;
  }
  pre,
  .lines {
    margin: 0;
    border-radius: 6px;
    background: var(--background);
    /* Unlike pre-wrap, this lets no run of spaces hang out of sight. */
    white-space: break-spaces;
  }
  pre {
    padding: 5px 8px;
  }
  .lines {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    overflow: hidden;
  }
  .lines > * {
    padding: 2px 8px;
    text-decoration: none;
  }
  .lines :global(ins) {
    background: var(--added);
  }
  .lines :global(del) {
    background: var(--removed);
  }
  .origin {
    font-size: 12px;
  }
  summary {
    cursor: pointer;
  }
  .pill {
    flex: none;
    border-color: var(--needs-you);
    color: var(--needs-you);
  }
</style>

<!-- The permission modes, each with what it does. Choosing the inherited one removes the setting. -->
<script lang="ts">
  import { MODES } from '../composer/modes';
  import { t } from '../locale';

  interface Props {
    label: string;
    /** Empty where this layer does not say. */
    chosen: string;
    inherited: string;
    onchoose: (mode: string | undefined) => Promise<void>;
  }

  const { label, chosen, inherited, onchoose }: Props = $props();
  const name = $props.id();
  let shown = $derived(chosen || inherited);

  async function choose(mode: string) {
    shown = mode;
    await onchoose(mode === inherited ? undefined : mode);
    shown = chosen || inherited;
  }
</script>

<div class="modes grow" role="radiogroup" aria-label={label}>
  {#each MODES as { value, description } (value)}
    <label>
      <input type="radio" {name} {value} checked={value === shown} onchange={() => choose(value)} />
      <span class={{ problem: value === 'auto' }}>{value}</span>
      <span class="dim">
        {description}
        {#if value === inherited}<span class="pill">{t.settings.inherited('')}</span>{/if}
      </span>
    </label>
  {/each}
</div>

<style>
  label {
    display: grid;
    grid-template-columns: auto 52px minmax(0, 1fr);
    align-items: baseline;
    gap: 8px;
    padding: 4px 6px;
    border-radius: 6px;
    cursor: pointer;
  }
  label:hover {
    background: var(--hover);
  }
  input {
    margin: 0;
    translate: 0 2px;
    accent-color: var(--accent);
  }
  .pill {
    padding-block: 0;
  }
</style>

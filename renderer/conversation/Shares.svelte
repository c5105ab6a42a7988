<!-- Parts of a whole, as one bar and its legend. -->
<script lang="ts">
  import type { View } from '../backend/contract';
  import { language } from '../locale';

  const { view }: { view: Extract<View, { type: 'shares' }> } = $props();
  const colour = (index: number) => `oklch(0.68 0.13 ${(250 + index * 137) % 360})`;
  const percent = (value: number) => (100 * value) / view.total;
</script>

<div class="bar" aria-hidden="true">
  {#each view.parts as { value }, index (index)}
    <span style:width="{percent(value)}%" style:background={colour(index)}></span>
  {/each}
</div>
<table>
  <tbody>
    {#each view.parts as { label, value }, index (index)}
      <tr>
        <th scope="row"><i style:background={colour(index)}></i>{label}</th>
        <td>{value.toLocaleString(language)}</td>
        <td class="dim">{percent(value).toFixed(1)}%</td>
      </tr>
    {/each}
  </tbody>
</table>
{#if view.note}<p class="dim">{view.note}</p>{/if}

<style>
  .bar {
    display: flex;
    height: 10px;
    margin: 4px 8px 8px 0;
    overflow: hidden;
    border-radius: 5px;
    background: var(--line);
  }
  span {
    min-width: 2px;
  }
  table {
    width: calc(100% - 8px);
    margin-bottom: 6px;
    border-collapse: collapse;
  }
  th {
    width: 100%;
    font-weight: normal;
    text-align: left;
  }
  td {
    padding-left: 16px;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  i {
    display: inline-block;
    width: 9px;
    height: 9px;
    margin-right: 8px;
    border-radius: 2px;
  }
</style>

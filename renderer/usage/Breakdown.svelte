<!-- Totals by model or by purpose, each with a bar for its share. -->
<script lang="ts">
  import type { Totals } from '../backend/contract';
  import { t } from '../locale';
  import { shortCount } from '../ui/format';
  import { cacheHitsOf, costOf, inputOf, tokensOf } from './totals';

  interface Props {
    title: string;
    rows: (Totals & { name: string })[];
    measure: 'cost' | 'tokens';
  }

  const { title, rows, measure }: Props = $props();
  const size = (row: Totals) => (measure === 'cost' ? row.knownCost : tokensOf(row));
  const largest = $derived(Math.max(...rows.map(size)) || 1);
</script>

<table aria-label={title}>
  <thead>
    <tr>
      <th scope="col" class="name">{title}</th>
      {#each t.usage.columns as column (column)}<th scope="col" class="dim">{column}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as row (row.name)}
      <tr>
        <th scope="row" class="name" title={row.name}>
          <div class="clip">{row.name}</div>
          <i style:width="{(100 * size(row)) / largest}%"></i>
        </th>
        <td>{shortCount(row.requests)}</td>
        <td>{shortCount(inputOf(row))}</td>
        <td>{cacheHitsOf(row)}</td>
        <td>{shortCount(row.output)}</td>
        <td class={{ unknown: row.cost === null }}>{costOf(row)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 3px 0;
    font-weight: inherit;
    text-align: end;
    vertical-align: top;
  }
  thead th {
    width: 11%;
    border-bottom: 1px solid var(--line);
  }
  thead th:last-child {
    width: 19%;
  }
  .name {
    text-align: start;
  }
  thead .name {
    width: auto;
    font-size: 13px;
    font-weight: 600;
  }
  @media (width < 560px) {
    thead th,
    thead th:last-child {
      width: 15%;
      font-size: 11px;
    }
  }
  i {
    display: block;
    height: 3px;
    border-radius: 2px;
    background: var(--accent);
  }
  .unknown {
    color: var(--needs-you);
  }
</style>

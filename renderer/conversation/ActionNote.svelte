<!-- Who had the agent go on, or did something to one of its subagents. -->
<script lang="ts">
  import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line';
  import CircleStop from '@lucide/svelte/icons/circle-stop';
  import Play from '@lucide/svelte/icons/play';
  import type { Row } from '../backend/contract';
  import { t } from '../locale';
  import { nameOf } from '../sharing/people';
  import { useServices } from '../ui/services';

  const ICONS = { continue: Play, stop_task: CircleStop, background_task: ArrowDownToLine };
  const { row }: { row: Extract<Row, { kind: 'action' }> } = $props();
  const { backend } = useServices();
  const name = $derived(nameOf(row.author, backend));
  const Icon = $derived(ICONS[row.action]);
</script>

<p class="row dim">
  <Icon size={14} />
  {row.action === 'continue'
    ? t.people.continued(name)
    : t.people.tasks[row.action](name, row.task)}
</p>

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>

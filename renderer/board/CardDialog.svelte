<!-- The dialog that a card has opened. A card is made anew in each column, and its dialog must stay. -->
<script lang="ts" module>
  import type { MachineServices } from '../app/MachineScope.svelte';
  import type { AgentSummary } from '../backend/contract';
  import type { WorkDialog } from './actions';

  export type Opened = { app: MachineServices; folder: string } & (
    { raceId: string } | { session: AgentSummary; dialog: WorkDialog }
  );
</script>

<script lang="ts">
  import MachineScope from '../app/MachineScope.svelte';
  import Comparison from '../race/Comparison.svelte';
  import { worktreeOf } from '../worktrees/worktrees.svelte';
  import WorkDialogs from './WorkDialogs.svelte';

  let { opened = $bindable() }: { opened: Opened | undefined } = $props();
</script>

<!-- Unlike an if block, this leaves a dialog its props while it winds up its work. -->
{#each opened ? [opened] : [] as own (own)}
  {const { app, folder } = $derived(own)}
  {const onclose = () => opened === own && (opened = undefined)}
  <MachineScope {app}>
    {#if 'raceId' in own}
      {const race = $derived(app.board.races.find(({ race }) => race.id === own.raceId)?.race)}
      {#if race}<Comparison {folder} {race} {onclose} />{/if}
    {:else}
      {const worktree = $derived(worktreeOf(app.backend, folder, own.session))}
      {#if worktree}<WorkDialogs dialog={own.dialog} {folder} {worktree} {onclose} />{/if}
    {/if}
  </MachineScope>
{/each}

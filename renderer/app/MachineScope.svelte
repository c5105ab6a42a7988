<!-- Whatever stands inside talks to this machine's engine. Another machine takes another instance. -->
<script lang="ts" module>
  import type { Agents } from '../board/context';
  import type { History } from '../history/history.svelte';
  import type { Services } from '../ui/services';

  /** A machine's app, or a guest's visit, which has no history. */
  export type MachineServices = Services & Agents & { id: string; history?: History };
</script>

<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { provideAgents } from '../board/context';
  import { provideHistory } from '../history/history.svelte';
  import { provideServices } from '../ui/services';

  const props: { app: MachineServices; children: Snippet } = $props();
  const app = untrack(() => props.app);
  provideServices(app);
  provideAgents(app);
  if (app.history) provideHistory(app.history);
</script>

{@render props.children()}

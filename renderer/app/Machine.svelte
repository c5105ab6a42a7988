<!-- Whatever stands inside talks to this machine's engine. Another machine takes another instance. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { provideAgents } from '../board/context';
  import { provideHistory } from '../history/history.svelte';
  import { provideServices } from '../ui/services';
  import type { App } from './app.svelte';

  const props: { app: App; children: Snippet } = $props();
  const app = untrack(() => props.app);
  provideServices(app);
  provideAgents(app);
  provideHistory(app.history);
</script>

{@render props.children()}

<script lang="ts">
  import type { SessionState } from '../backend/contract';
  import Dialog from '../ui/Dialog.svelte';

  const { session, onclose }: { session: SessionState | undefined; onclose: () => void } = $props();
</script>

<Dialog title={session?.title ?? ''} {onclose}><p></p></Dialog>

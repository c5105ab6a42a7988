<script lang="ts">
  import type { SessionState } from '../backend/contract';

  const { waiting }: { waiting: NonNullable<SessionState['waiting']> } = $props();
</script>

<p class="row dim">{waiting.phase}</p>

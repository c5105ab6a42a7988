<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import CircleSlash from '@lucide/svelte/icons/circle-slash';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import X from '@lucide/svelte/icons/x';
  import type { SubagentView } from '../backend/contract';

  const { state, label }: { state: SubagentView['status']; label: string } = $props();
  const LOOKS = {
    waiting: { Icon: CircleDashed, colour: 'dim' },
    running: { Icon: LoaderCircle, colour: 'working' },
    done: { Icon: Check, colour: 'accent' },
    failed: { Icon: X, colour: 'failed' },
    stopped: { Icon: CircleSlash, colour: 'dim' },
    interrupted: { Icon: CircleSlash, colour: 'needs-you' },
  };
  const { Icon, colour } = $derived(LOOKS[state]);
</script>

<Icon
  size={14}
  color="var(--{colour})"
  class={{ spin: state === 'running' }}
  role="img"
  aria-label={label}
/>

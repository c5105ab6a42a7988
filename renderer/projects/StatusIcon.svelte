<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import Hand from '@lucide/svelte/icons/hand';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import Lock from '@lucide/svelte/icons/lock';
  import OctagonX from '@lucide/svelte/icons/octagon-x';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { SessionStatus } from '../backend/contract';

  const { status }: { status: SessionStatus } = $props();

  const LOOKS = {
    idle: { Icon: Circle, colour: 'dim' },
    working: { Icon: LoaderCircle, colour: 'working' },
    approval: { Icon: Hand, colour: 'needs-you' },
    limit: { Icon: CirclePause, colour: 'needs-you' },
    done: { Icon: CircleCheck, colour: 'accent' },
    failed: { Icon: OctagonX, colour: 'failed' },
    interrupted: { Icon: TriangleAlert, colour: 'failed' },
    elsewhere: { Icon: Lock, colour: 'working' },
  };
  const { Icon, colour } = $derived(LOOKS[status]);
</script>

<Icon size={14} color="var(--{colour})" class={{ spin: status === 'working' }} />

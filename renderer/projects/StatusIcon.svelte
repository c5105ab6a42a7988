<script lang="ts" module>
  import Archive from '@lucide/svelte/icons/archive';
  import Circle from '@lucide/svelte/icons/circle';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import GitMerge from '@lucide/svelte/icons/git-merge';
  import Hand from '@lucide/svelte/icons/hand';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import Lock from '@lucide/svelte/icons/lock';
  import OctagonX from '@lucide/svelte/icons/octagon-x';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import type { StandingState } from '../backend/contract';

  const atRest = { Icon: Circle, colour: 'dim' };
  const atWork = { Icon: LoaderCircle, colour: 'working' };
  const asking = { Icon: Hand, colour: 'needs-you' };
  const stuck = { Icon: TriangleAlert, colour: 'needs-you' };
  const failed = { Icon: OctagonX, colour: 'failed' };
  const done = { Icon: CircleCheck, colour: 'accent' };
  const LOOKS: Record<StandingState, typeof done> = {
    loading: atRest,
    idle: atRest,
    stopped: atRest,
    put_away: { Icon: Archive, colour: 'dim' },
    working: atWork,
    delegating: atWork,
    awaiting_job: atWork,
    setting_up: atWork,
    checking: atWork,
    landing: atWork,
    elsewhere: { Icon: Lock, colour: 'working' },
    approval: asking,
    question: asking,
    plan: asking,
    limit: { Icon: CirclePause, colour: 'needs-you' },
    interrupted: stuck,
    unreachable: stuck,
    unresolved: stuck,
    missing: stuck,
    failed,
    job_failed: failed,
    set_up_failed: failed,
    check_failed: failed,
    not_landed: failed,
    done,
    passed: done,
    handed_on: { Icon: GitMerge, colour: 'dim' },
    landed: { Icon: GitMerge, colour: 'accent' },
    reverted: { Icon: Undo2, colour: 'dim' },
  };
</script>

<script lang="ts">
  const { status }: { status: StandingState } = $props();
  const look = $derived(LOOKS[status]);
</script>

<look.Icon size={14} color="var(--{look.colour})" class={{ spin: look === atWork }} />

<script lang="ts" module>
  import { clock } from '../ui/clock';

  const [second, minute] = [clock(1000), clock(60_000)];
</script>

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Progress from '../checklist/Progress.svelte';
  import CheckControls from '../checks/CheckControls.svelte';
  import GoOn from '../conversation/GoOn.svelte';
  import LandingNote from '../landing/LandingNote.svelte';
  import { landingOf } from '../landing/landings';
  import { t } from '../locale';
  import { isBusy, needsYou } from '../projects/overview.svelte';
  import StatusIcon from '../projects/StatusIcon.svelte';
  import ConflictNote from '../review/ConflictNote.svelte';
  import { proposalsOf } from '../sharing/people';
  import Watchers from '../sharing/Watchers.svelte';
  import Counts from '../ui/Counts.svelte';
  import { ago } from '../ui/format';
  import MachineLabel from '../ui/MachineLabel.svelte';
  import { useServices } from '../ui/services';
  import type { Card } from './board.svelte';
  import CardApproval from './CardApproval.svelte';
  import { useAgents } from './context';
  import { looksOf, stepOf } from './step';

  const { card, showsProject }: { card: Card; showsProject: boolean } = $props();
  const { backend } = useServices();
  const agents = useAgents();
  const { session, project, worktree, column } = $derived(card);
  const { id, title, status, approval, runningSince, updatedAt } = $derived(session);
  const { folder } = $derived(project);
  const figures = $derived(agents.figures.of(session));
  const landed = $derived(
    worktree && column === 'landed' ? landingOf(backend, folder, worktree) : undefined,
  );
  const lines = $derived(landed?.lines ?? (worktree ? worktree.progress : figures?.lines));
  const isAtRest = $derived(!isBusy(session) && status !== 'elsewhere');
  const isWaiting = $derived(column === 'needs_you' && needsYou(session));
  const showsStep = $derived(column === 'working' || isWaiting || worktree?.state === 'missing');
  // Work that can still land leaves the board by landing, or with its worktree.
  const canDismiss = $derived(
    !backend.guest && isAtRest && (column === 'landed' || !worktree?.progress?.files),
  );
  const place = $derived(
    worktree
      ? `${showsProject ? `${project.name} · ` : ''}${worktree.branch}`
      : t.board.inFolder(project.name),
  );
  const since = (time: number) =>
    t.board.elapsed(Math.max(0, Math.floor((second() - time) / 1000)));
  const time = $derived.by(() => {
    if (approval) return t.board.waiting(since(updatedAt));
    return runningSince ? since(runningSince) : ago(landed?.at ?? updatedAt, minute());
  });
  const proposed = $derived(backend.guest ? 0 : proposalsOf(backend, id).length);
  const open = () => agents.open(id);

  function dismiss() {
    agents.attention.see(id);
    agents.board.dismiss(session);
  }
</script>

<article aria-label={title} class={column}>
  <header class="row">
    <h3 class="grow"><button class="open" onclick={open}>{title}</button></h3>
    {#if agents.attention.isUnseen(id)}<span class="unseen"></span>{/if}
    <Watchers sessionId={id} />
    {#if canDismiss}
      <button
        class="icon-button"
        aria-label={t.board.dismiss}
        title={t.board.dismiss}
        onclick={dismiss}
      >
        <X size={14} />
      </button>
    {/if}
  </header>
  <p class="row"><span class="mono dim clip grow">{place}</span><MachineLabel /></p>

  {#if approval}
    {#key approval.id}<CardApproval sessionId={id} {approval} onopen={open} />{/key}
  {:else if showsStep}
    <p class="row">
      <StatusIcon status={looksOf(session)} /><span class="clip">{stepOf(session, worktree)}</span>
    </p>
    {#if session.problem}<p class="reason dim">{session.problem}</p>{/if}
  {:else if status === 'idle' && column !== 'landed'}
    <p class="dim">{t.board.stopped}</p>
  {/if}

  {#if session.checklist && column !== 'landed'}<Progress {...session.checklist} />{/if}

  {#if worktree}
    {#if worktree.state === 'failed'}<p class="problem">{t.board.setUpFailed}</p>{/if}
    {#if isAtRest && column !== 'landed' && lines?.files}
      <div class="row wrap"><CheckControls {folder} {worktree} onCard /></div>
    {/if}
    <ConflictNote {folder} {worktree} onCard />
  {/if}

  <div class="row wrap actions">
    {#if isWaiting && session.hasPlan}
      <button class="button primary" onclick={open}>{t.board.readPlan}</button>
    {:else if isWaiting && isAtRest}
      <GoOn sessionId={id} label={t.board.continue} />
    {:else if column === 'ready' && lines?.files}
      <button class="button" onclick={() => agents.review(id)}>{t.board.review}</button>
    {/if}
    {#if proposed > 0}<button class="button" onclick={open}>
        {t.proposals.count(proposed)}
      </button>{/if}
    {#if worktree && isAtRest && !isWaiting}<LandingNote {folder} {worktree} />{/if}
  </div>

  <footer class="row dim">
    {#if lines?.files}
      <Counts added={lines.added} removed={lines.removed} />
      <span class="clip">{t.board.files(lines.files)}</span>
    {:else if column === 'ready' && lines}
      <span class="clip">{t.board.unchanged}</span>
    {/if}
    <span class="spent">{time}{figures?.cost ? ` · ${t.board.cost(figures.cost)}` : ''}</span>
  </footer>
</article>

<style>
  article {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 7px;
    padding: 11px 13px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
    overflow-wrap: anywhere;
  }
  article:hover {
    border-color: var(--strong-line);
  }
  article.needs_you {
    border-color: color-mix(in srgb, var(--needs-you) 55%, transparent);
  }
  header {
    align-items: start;
    margin-bottom: -4px;
  }
  /* The whole card opens the agent, but for the controls that lie over it. */
  .open::before {
    content: '';
    position: absolute;
    inset: 0;
  }
  .icon-button {
    position: relative;
    margin: -3px -6px -3px 0;
  }
  .actions :global(:is(button, a, details, pre)) {
    position: relative;
  }
  .unseen {
    width: 7px;
    height: 7px;
    margin-top: 6px;
    border-radius: 50%;
    background: var(--text);
  }
  .actions {
    align-items: end;
  }
  .wrap {
    flex-wrap: wrap;
  }
  .wrap:not(:has(*)) {
    display: none;
  }
  .reason {
    display: -webkit-box;
    overflow: hidden;
    font-size: 12px;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  footer {
    flex-wrap: wrap;
    row-gap: 0;
    font-size: 12px;
  }
  .spent {
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }
</style>

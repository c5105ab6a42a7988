<script lang="ts" module>
  import { clock } from '../ui/clock';

  const [second, minute] = [clock(1000), clock(60_000)];
</script>

<script lang="ts">
  import Progress from '../checklist/Progress.svelte';
  import { landingOf } from '../landing/landings';
  import { t } from '../locale';
  import StatusIcon from '../projects/StatusIcon.svelte';
  import ConflictNote from '../review/ConflictNote.svelte';
  import { proposalsOf } from '../sharing/people';
  import Watchers from '../sharing/Watchers.svelte';
  import Counts from '../ui/Counts.svelte';
  import { ago } from '../ui/format';
  import MachineLabel from '../ui/MachineLabel.svelte';
  import { useServices } from '../ui/services';
  import { worktreeOf } from '../worktrees/worktrees.svelte';
  import type { WorkDialog } from './actions';
  import AgentActions from './AgentActions.svelte';
  import { isInWorktree, type Card } from './board.svelte';
  import CardApproval from './CardApproval.svelte';
  import CardQuestion from './CardQuestion.svelte';
  import { useAgents } from './context';
  import { isAboutCheck, stepOf } from './step';
  import WorkDetails from './WorkDetails.svelte';

  interface Props {
    card: Card;
    showsProject: boolean;
    openDialog: (dialog: WorkDialog) => void;
  }

  const { card, showsProject, openDialog }: Props = $props();
  const { backend } = useServices();
  const agents = useAgents();
  const { session, project, column } = $derived(card);
  const { id, title, standing, approval, question, runningSince, updatedAt } = $derived(session);
  const { folder } = $derived(project);
  const inWorktree = $derived(isInWorktree(session));
  const worktree = $derived(inWorktree ? worktreeOf(backend, folder, session) : undefined);
  const figures = $derived(agents.figures.of(session));
  const lines = $derived(inWorktree ? standing.lines : figures?.lines);
  const place = $derived(
    inWorktree
      ? `${showsProject ? `${project.name} · ` : ''}${worktree?.branch ?? ''}`
      : t.board.inFolder(project.name),
  );
  const since = (time: number) =>
    t.board.elapsed(Math.max(0, Math.floor((second() - time) / 1000)));
  const time = $derived.by(() => {
    if (approval || question) return t.board.waiting(since(updatedAt));
    const landed =
      worktree && column === 'landed' ? landingOf(backend, folder, worktree) : undefined;
    return runningSince ? since(runningSince) : ago(landed?.at ?? updatedAt, minute());
  });
  const proposed = $derived(backend.guest ? 0 : proposalsOf(backend, id).length);
  const open = () => agents.open(id);
</script>

{#snippet step()}<StatusIcon status={standing.state} /><span class="clip">
    {stepOf(session)}
  </span>{/snippet}

<article aria-label={title} class={column}>
  <header class="row">
    <h3 class="grow"><button class="open" onclick={open}>{title}</button></h3>
    {#if agents.attention.isUnseen(id)}<span class="unseen"></span>{/if}
    <Watchers sessionId={id} />
  </header>
  <p class="row">
    <span class="mono dim clip grow">{place}</span>{#if session.agent}<span class="dim clip">
        {session.agent}
      </span>{/if}<MachineLabel />
  </p>

  {#if approval}
    {#key approval.id}<CardApproval sessionId={id} {approval} onopen={open} />{/key}
  {:else if isAboutCheck(standing.state)}
    <button class="row over" aria-haspopup="dialog" onclick={() => openDialog('check')}>
      {@render step()}
    </button>
  {:else}
    <p class="row">{@render step()}</p>
    {#if question}<CardQuestion sessionId={id} {question} />{/if}
    <WorkDetails agent={session} {folder} {worktree} onCard />
  {/if}
  {#if session.checklist && column !== 'landed'}<Progress {...session.checklist} />{/if}
  {#if worktree}
    {#if worktree.state === 'failed' && !/^set/.test(standing.state)}
      <p class="problem">{t.board.setUpFailed}</p>
    {/if}
    <ConflictNote {folder} {worktree} onCard />
  {/if}
  {#if proposed > 0}<p class="proposed">{t.proposals.count(proposed)}</p>{/if}
  {#if !approval}
    <div class="row actions">
      <AgentActions agent={session} {folder} {worktree} onCard {openDialog} />
    </div>
  {/if}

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
    margin: 0 20px -4px 0;
  }
  /* The whole card opens the agent, but for the controls that lie over it. */
  .open::before {
    content: '';
    position: absolute;
    inset: 0;
  }
  .over,
  .actions > :global(button) {
    position: relative;
  }
  .over {
    justify-self: start;
    max-width: 100%;
  }
  .over:hover {
    text-decoration: underline;
  }
  .actions > :global(.icon-button) {
    margin: 0 -6px 0 auto;
  }
  .actions:not(:has(:global(button))) {
    display: none;
  }
  /* With no main action, the menu needs no row of its own. */
  .actions:not(:has(> :global(.button))) {
    position: absolute;
    top: 8px;
    right: 13px;
  }
  .proposed {
    color: var(--needs-you);
  }
  .unseen {
    width: 7px;
    height: 7px;
    margin-top: 6px;
    border-radius: 50%;
    background: var(--text);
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

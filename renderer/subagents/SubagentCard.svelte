<!-- A subagent in the conversation, with its steps and its report beneath it. -->
<script lang="ts">
  import type { SubagentView } from '../backend/contract';
  import { useAgents } from '../board/context';
  import Fold from '../conversation/Fold.svelte';
  import type { Folds } from '../conversation/folds.svelte';
  import Markdown from '../conversation/Markdown.svelte';
  import type { Session } from '../conversation/session.svelte';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import StepIcon from './StepIcon.svelte';
  import SubagentLine from './SubagentLine.svelte';
  import { isLive } from './subagents';

  interface Props {
    subagent: SubagentView;
    rowId: string;
    report: string | undefined;
    session: Session;
    folds: Folds;
  }

  const { subagent, rowId, report, session, folds }: Props = $props();
  const { backend, toasts } = useServices();
  const agents = useAgents();

  async function review(folder: string) {
    // After a crash, no session has been listed for it.
    agents.review(subagent.copyId ?? (await backend.call('session/start', { folder })).sessionId);
  }
</script>

<section aria-label={t.subagents.name(subagent.agent, subagent.number)}>
  <SubagentLine {subagent} {session} />
  <div class="nested">
    {#if subagent.latestSteps.length > 0}
      <ol aria-label={t.subagents.latestSteps}>
        {#each subagent.latestSteps as { id, tool, summary, state } (id)}
          <li class="row">
            <StepIcon {state} label={t.tools.states[state]} />
            <span class="dim">{t.tools.verbs[tool] ?? tool}</span>
            <code class="clip grow dim">{summary}</code>
          </li>
        {/each}
      </ol>
    {/if}
    {#if subagent.isBackground && isLive(subagent)}<p class="dim">
        {t.subagents.inBackground}
      </p>{/if}
    {#if subagent.problem}<p class="problem">{subagent.problem}</p>{/if}
    {#if report}
      <Fold
        id={rowId}
        {folds}
        heading={t.subagents.report}
        openByDefault={subagent.number === null}
      >
        <Markdown text={report} />
      </Fold>
    {/if}
    {#if subagent.worktree && !isLive(subagent)}
      {const { branch, folder } = $derived(subagent.worktree)}
      <p class="row">
        <span class="dim grow">{t.subagents.kept(branch)}</span>
        {#if backend.may('session/start')}<button
            class="button"
            onclick={() => review(folder).catch(toasts.report)}
          >
            {t.subagents.review}
          </button>{/if}
      </p>
    {/if}
  </div>
</section>

<style>
  .nested {
    margin-left: 6px;
    padding-left: 15px;
    border-left: 1px solid var(--strong-line);
  }
  ol {
    margin: 0;
    padding: 0;
  }
  li span {
    flex: none;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>

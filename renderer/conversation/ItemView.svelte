<script lang="ts">
  import type { ToolRow } from '../backend/contract';
  import { t } from '../locale';
  import SubagentCard from '../subagents/SubagentCard.svelte';
  import { duration } from '../ui/format';
  import { useServices } from '../ui/services';
  import MessageActions from '../undo/MessageActions.svelte';
  import { useTimeTravel } from '../undo/time-travel';
  import ActionNote from './ActionNote.svelte';
  import AnswerNote from './AnswerNote.svelte';
  import CompactionMark from './CompactionMark.svelte';
  import Fold from './Fold.svelte';
  import type { Folds } from './folds.svelte';

  import type { Item } from './items';
  import Markdown from './Markdown.svelte';
  import NamedImages from './NamedImages.svelte';
  import Notice from './Notice.svelte';
  import type { Session } from './session.svelte';
  import ToolCall from './ToolCall.svelte';
  import TurnEnd from './TurnEnd.svelte';
  import UserMessage from './UserMessage.svelte';

  const { item, session, folds }: { item: Item; session: Session; folds: Folds } = $props();
  const services = useServices();
  const mayRestore = services.backend.may('restore/apply');
  const travel = useTimeTravel();

  function describe(rows: ToolRow[]): string {
    const reads = rows.filter(({ tool }) => tool === 'read').length;
    const failed = rows.filter(({ outcome }) => outcome?.isError).length;
    const looked = t.tools.lookedAround(reads, rows.length - reads);
    return failed > 0 ? `${looked} · ${t.tools.failures(failed)}` : looked;
  }
</script>

<div class="item {item.kind}">
  {#if item.kind === 'user'}
    <UserMessage row={item} sessionId={session.id}>
      {#if mayRestore && !session.parentId}<MessageActions
          rowId={item.id}
          branches={!session.state?.hosted}
          text={item.text}
          busy={session.busy}
        />{/if}
    </UserMessage>
  {:else if item.kind === 'text'}
    <Markdown text={item.text} />
    {#if item.imageSource}<NamedImages sessionId={session.id} source={item.imageSource} />{/if}
  {:else if item.kind === 'live_thinking'}
    <Fold id={item.id} {folds} heading={t.conversation.thinking} openByDefault>
      <p class="thought latest dim"><span>{item.text.trim()}</span></p>
    </Fold>
  {:else if item.kind === 'thinking'}
    {const time = $derived(
      item.durationMs && item.durationMs >= 1000 ? duration(item.durationMs) : '',
    )}
    <Fold
      id={item.id}
      {folds}
      heading={time ? t.conversation.thoughtFor(time) : t.conversation.thought}
    >
      <div class="dim"><Markdown text={item.text} /></div>
    </Fold>
  {:else if item.kind === 'tool'}
    {const subagent = $derived(session.state?.subagents.find(({ rowId }) => rowId === item.id))}
    {#if subagent}
      {const report = $derived(subagent.isBackground ? undefined : item.outcome?.text)}
      <SubagentCard {subagent} rowId={item.id} {report} {session} {folds} />
    {:else}
      <ToolCall row={item} {session} {folds} />
    {/if}
  {:else if item.kind === 'lookups'}
    <Fold id={item.id} {folds} heading={describe(item.rows)}>
      {#each item.rows as row (row.id)}<div><ToolCall {row} {session} {folds} /></div>{/each}
    </Fold>
  {:else if item.kind === 'restore'}
    <Notice
      level="info"
      text="{t.restore.done[item.action]} {t.restore.files(item.paths, item.count)}"
    >
      {const isLatest = $derived(
        item.id === session.rows.findLast(({ kind }) => kind !== 'notice')?.id,
      )}
      {#if mayRestore && item.action !== 'redo' && !session.busy && isLatest}
        <button class="button" onclick={() => travel.restore({ type: 'redo' })}>
          {t.restore.takeBack}
        </button>
      {/if}
    </Notice>
  {:else if item.kind === 'rewind'}
    <Notice level="info" text={item.returned ? t.restore.returned : t.restore.rewound}>
      {#if mayRestore && !session.busy}
        <button class="button" onclick={() => travel.restore({ type: 'rewind', entryId: item.id })}>
          {t.restore.takeBack}
        </button>
      {/if}
    </Notice>
  {:else if item.kind === 'answer'}
    <AnswerNote row={item} {session} />
  {:else if item.kind === 'compaction'}
    <CompactionMark row={item} {folds} />
  {:else if item.kind === 'notice' && item.subagent}
    <SubagentCard subagent={item.subagent} rowId={item.id} report={item.report} {session} {folds} />
  {:else if item.kind === 'notice'}
    <Notice level={item.level} text={item.text} />
  {:else if item.kind === 'action'}
    <ActionNote row={item} />
  {:else}
    <TurnEnd row={item} {session} />
  {/if}
  {#if mayRestore && item.kind === 'text' && !item.id.startsWith('live:') && !session.parentId}
    <MessageActions
      rowId={item.id}
      branches={!session.state?.hosted}
      text={item.text}
      busy={session.busy}
      floats
    />
  {/if}
</div>

<style>
  .item {
    position: relative;
    padding: 6px 0;
  }
  .user {
    padding: 12px 0 8px;
  }
  .tool,
  .lookups,
  .thinking,
  .live_thinking {
    padding: 1px 0;
  }
  .thought {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  /* Reversed, a scroller stays at its end by itself. */
  .latest {
    display: flex;
    flex-direction: column-reverse;
    max-height: 6lh;
    overflow-y: auto;
  }
</style>

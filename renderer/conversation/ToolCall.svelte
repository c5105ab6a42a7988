<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark';
  import FileCode from '@lucide/svelte/icons/file-code';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import type { ToolRow, View } from '../backend/contract';
  import { placeOf } from '../files/tool-place';
  import { t } from '../locale';
  import UnconfinedMark from '../protection/UnconfinedMark.svelte';
  import { nameOf } from '../sharing/people';
  import Counts from '../ui/Counts.svelte';
  import { useFileLinks } from '../ui/file-links';
  import { duration } from '../ui/format';
  import { useServices } from '../ui/services';
  import { failurePreview } from './failure-preview';
  import Fold from './Fold.svelte';
  import type { Folds } from './folds.svelte';
  import Images from './Images.svelte';
  import NamedImages from './NamedImages.svelte';
  import { PathLinker } from './path-linker';
  import { purposeOf } from './purpose';
  import type { Session } from './session.svelte';
  import ViewBlock from './ViewBlock.svelte';

  const { row, session, folds }: { row: ToolRow; session: Session; folds: Folds } = $props();

  const LOOKS = {
    done: { Icon: Check, colour: 'accent' },
    failed: { Icon: X, colour: 'failed' },
    running: { Icon: LoaderCircle, colour: 'working' },
    waiting: { Icon: CircleDashed, colour: 'dim' },
    unknown: { Icon: CircleQuestionMark, colour: 'dim' },
  };
  const LIVE_LINES = 12;
  const WORTH_TIMING_MS = 100;

  const { outcome } = $derived(row);
  const output = $derived(session.outputs.get(row.id));
  const progress = $derived.by(() => {
    if (outcome) return outcome.isError ? 'failed' : 'done';
    return output !== undefined ? 'running' : session.busy ? 'waiting' : 'unknown';
  });
  const { Icon, colour } = $derived(LOOKS[progress]);
  const command = $derived(typeof row.args.command === 'string' ? row.args.command : undefined);
  const verb = $derived(t.tools.verbs[row.tool]);
  const purpose = $derived(purposeOf(row));
  // What only looks around names many files in passing.
  const showsImages = $derived(
    row.toolKind !== 'read' ||
      row.tool === 'job_output' ||
      row.tool.startsWith('mcp__') ||
      folds.isOpen(row.id),
  );
  const { backend } = useServices();
  const links = useFileLinks();
  const place = $derived(links && placeOf(row));

  /** What a search or a command prints names files. What is read from a file is only its text. */
  function linkPaths(output: HTMLElement) {
    const linker = links && !untrack(() => place) ? new PathLinker(output, links) : undefined;
    linker?.update([...output.querySelectorAll('pre')]);
    return () => linker?.stop();
  }
</script>

{#snippet heading()}
  <Icon
    size={14}
    color="var(--{colour})"
    class={{ spin: progress === 'running' }}
    role="img"
    aria-label={t.tools.states[progress]}
  />
  <span>{verb ?? row.tool}</span>
  {#if purpose}<span class="purpose clip" title={purpose}>{purpose}</span>{/if}
  <code class="clip grow">{row.summary}</code>
  {#if row.sandbox}<UnconfinedMark sandbox={row.sandbox} />{/if}
  {#if outcome?.view?.type === 'diff'}
    <Counts added={outcome.view.added} removed={outcome.view.removed} />
  {:else if outcome?.durationMs && outcome.durationMs >= WORTH_TIMING_MS}
    <span class="dim">{duration(outcome.durationMs)}</span>
  {/if}
{/snippet}

{#snippet beside()}
  {#if place}
    {const label = $derived(t.editor.open(place.path))}
    <button class="icon-button" aria-label={label} title={label} onclick={() => links?.open(place)}>
      <FileCode size={13} />
    </button>
  {/if}
{/snippet}

<Fold id={row.id} {folds} {heading} {beside} openByDefault={Boolean(output)}>
  {#if command}
    {#if !output}<ViewBlock view={{ type: 'command', command }} />{/if}
  {:else if (!verb || !outcome || outcome.isError || row.tool === 'ask_user') && Object.keys(row.args).length > 0}
    <ViewBlock view={{ type: 'text', text: JSON.stringify(row.args, null, 2) }} />
  {/if}
  {#if outcome}
    {#if outcome.view && 'title' in outcome.view}<h3>{outcome.view.title}</h3>{/if}
    {#if outcome.view || outcome.text}
      {const view = $derived<View>(outcome.view ?? { type: 'text', text: outcome.text })}
      <!-- The links are put into the text as it is drawn, so another text is drawn anew. -->
      {#key 'text' in view && view.text}<div {@attach linkPaths}>
          <ViewBlock {view} failed={outcome.isError && command !== undefined} />
        </div>{/key}
    {/if}
    <Images sessionId={session.id} images={outcome.images} />
  {:else if output}
    <ViewBlock
      view={{ type: 'text', text: output.trimEnd().split('\n').slice(-LIVE_LINES).join('\n') }}
    />
  {/if}
</Fold>
{#if row.answer}
  <p class="answer">
    <span class="dim">{t.question.answeredBy(nameOf(row.answer.author, backend))}</span>
    {row.answer.text || t.question.skip}
  </p>
{/if}
{#if outcome?.imageSource && showsImages}
  <div class="named"><NamedImages sessionId={session.id} source={outcome.imageSource} /></div>
{/if}
{#if outcome?.isError && !folds.isOpen(row.id)}
  {const { error, status } = $derived(failurePreview(row))}
  <p class="preview">
    {#if error}<code>{error}</code>{/if}
    {#if status}<span class="dim">{status}</span>{/if}
  </p>
{/if}

<style>
  .icon-button {
    width: 22px;
    height: 22px;
  }
  span {
    flex: none;
  }
  .purpose {
    max-width: 45%;
  }
  .answer,
  .named {
    padding-left: 22px;
  }
  .answer {
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
  .preview {
    display: flex;
    flex-wrap: wrap;
    column-gap: 10px;
    align-items: baseline;
    padding-left: 22px;
    font-size: 12px;
  }
  .preview code {
    max-height: 3lh;
    overflow: hidden;
    overflow-wrap: anywhere;
    color: var(--failed);
  }
</style>

<script lang="ts">
  import type { Approval, View } from '../backend/contract';
  import Purpose from '../conversation/Purpose.svelte';
  import ViewBlock from '../conversation/ViewBlock.svelte';
  import { t } from '../locale';
  import { revealHidden } from '../ui/format';
  import { useServices } from '../ui/services';

  interface Props {
    sessionId: string;
    approval: Approval;
    onopen: () => void;
  }

  const { sessionId, approval, onopen }: Props = $props();
  const { backend, toasts } = useServices();
  const mayAnswer = backend.may('approval/answer');
  const view: View = $derived(
    approval.preview ?? {
      type: 'command',
      command: `${approval.tool} ${JSON.stringify(approval.args, null, 2)}`,
    },
  );

  function answer({ detail: clicks }: MouseEvent, decision: 'allow' | 'deny') {
    // The second click of a double one would answer whatever has taken this question's place.
    if (clicks > 1) return;
    backend
      .call('approval/answer', { sessionId, approvalId: approval.id, decision })
      .catch(toasts.report);
  }
</script>

<p>
  {t.approval.questions[approval.kind]}
  <span class="dim">{revealHidden(approval.reason)}</span>
</p>
{#if view.type === 'diff'}<code>{revealHidden(view.path)}</code>{/if}
<div class="preview"><ViewBlock {view} /></div>
<Purpose {approval} />
<div class="row">
  {#if mayAnswer && !(backend.guest && approval.isForOwner)}<button
      class="button primary"
      onclick={(event) => answer(event, 'allow')}
    >
      {t.approval.allow}
    </button>{/if}
  {#if mayAnswer}<button class="button" onclick={(event) => answer(event, 'deny')}>
      {t.approval.deny}
    </button>{/if}
  {#if mayAnswer}<button class="dim clip" onclick={onopen}>
      {t.board.moreAnswers}
    </button>{:else}<span class="dim">
      {approval.isForOwner ? t.guest.asksOwner : t.guest.awaitsAnswer}
    </span>{/if}
</div>

<style>
  .preview,
  button {
    position: relative;
  }
  span {
    font-size: 12px;
  }
</style>

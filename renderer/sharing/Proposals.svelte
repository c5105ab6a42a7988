<!-- The owner gets those that wait. A guest gets their own. -->
<script lang="ts">
  import { t } from '../locale';
  import { revealHidden } from '../ui/format';
  import { useServices } from '../ui/services';
  import { nameOf, proposalsOf } from './people';

  const { sessionId }: { sessionId: string } = $props();
  const { backend, draftOf, toasts } = useServices();
  const proposals = $derived(proposalsOf(backend, sessionId));
  const words = t.proposals;

  function act({ detail: clicks }: MouseEvent, verb: 'pass' | 'drop', proposalId: string) {
    // The second click of a double one would land on the proposal that has moved up.
    if (clicks <= 1) backend.call(`proposal/${verb}`, { proposalId }).catch(toasts.report);
  }

  /** The text goes back to the guest's composer. */
  function withdraw({ detail: clicks }: MouseEvent, proposalId: string, text: string) {
    if (clicks > 1) return;
    const draft = draftOf(sessionId);
    backend
      .call('proposal/drop', { proposalId })
      .then(() => draft.restore([{ text, images: [] }]), toasts.report);
  }
</script>

{#if proposals.length > 0}
  <ul aria-label={words.title}>
    {#each proposals as { id, author, text, isDropped } (id)}
      <li class={{ waits: !backend.guest }}>
        <div class="row">
          {#if backend.guest}
            <span class="dim grow clip">{isDropped ? words.dropped : words.waiting}</span>
            <button
              class="button"
              onclick={(event) => (isDropped ? act(event, 'drop', id) : withdraw(event, id, text))}
            >
              {isDropped ? t.common.dismiss : words.withdraw}
            </button>
          {:else}
            <h3 class="grow clip">{words.by(nameOf(author, backend))}</h3>
            <button class="button" onclick={(event) => act(event, 'drop', id)}>{words.drop}</button>
            <button class="button primary" onclick={(event) => act(event, 'pass', id)}>
              {words.pass}
            </button>
          {/if}
        </div>
        <!-- Blank lines could push the rest out of sight. -->
        <p>{revealHidden(text).replace(/\n\s*\n/g, '\n\n')}</p>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    max-height: 35vh;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }
  li {
    padding: 7px 8px 9px 13px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  .waits {
    border-color: color-mix(in srgb, var(--needs-you) 60%, transparent);
  }
  h3 {
    color: var(--needs-you);
  }
  p {
    margin-top: 3px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>

<!-- Who else has this agent open, or without one, who else is here. -->
<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { bareName, othersOf } from './people';

  const { sessionId }: { sessionId?: string } = $props();
  const { backend } = useServices();
  const MOST_SHOWN = 4;
  const people = $derived(
    othersOf(backend).filter(({ watching }) => !sessionId || watching.includes(sessionId)),
  );
  const label = $derived(
    t.people.watching(people.map(({ author, role }) => t.people.withRole(bareName(author), role))),
  );
  const initialOf = (author: string) => [...bareName(author)][0]?.toUpperCase();
</script>

{#if people.length > 0}
  <span class="watchers" role="img" aria-label={label} title={label}>
    {#each people.slice(0, MOST_SHOWN) as { invitationId, author, role } (invitationId)}
      <span class={role}>{initialOf(author)}</span>
    {/each}
    {#if people.length > MOST_SHOWN}<span>+{people.length - MOST_SHOWN}</span>{/if}
  </span>
{/if}

<style>
  .watchers {
    display: inline-flex;
    flex: none;
    padding-left: 4px;
  }
  .watchers span {
    min-width: 20px;
    margin-left: -4px;
    padding: 0 2px;
    border: 1px solid currentColor;
    border-radius: 10px;
    background: var(--raised);
    color: var(--dim);
    font-size: 10px;
    font-weight: 600;
    line-height: 18px;
    text-align: center;
  }
  .watchers .owner {
    color: var(--accent);
  }
  .watchers .reviewer {
    color: var(--working);
  }
  .watchers .driver {
    color: var(--needs-you);
  }
</style>

<script lang="ts" module>
  import { clock } from '../ui/clock';

  const minute = clock(60_000);
</script>

<script lang="ts">
  import type { TeamView } from '../backend/contract';
  import { t } from '../locale';
  import { ago } from '../ui/format';

  const { team }: { team: TeamView } = $props();
  const earlier = $derived(team.mailCount - team.mail.length);
</script>

<ul aria-label={t.teams.mail}>
  {#each team.mail.toReversed() as { number, from, to, kind, text, at, unreadBy } (number)}
    <li>
      <details>
        <summary class="row">
          <span class="clip route">{from} → {to.join(', ')}</span>
          <span class="grow clip dim">
            {[t.teams.kinds[kind], text].filter(Boolean).join(': ')}
          </span>
          {#if unreadBy.length > 0}
            <span class="small unread" title={unreadBy.join(', ')}>{t.teams.unread}</span>
          {/if}
          <span class="small dim">{ago(at, minute())}</span>
        </summary>
        <p>{text}</p>
      </details>
    </li>
  {:else}
    <li class="row dim">{t.teams.noMail}</li>
  {/each}
  {#if earlier > 0}<li class="row dim">{t.teams.earlierMail(earlier)}</li>{/if}
</ul>

<style>
  .route {
    flex: none;
    max-width: 45%;
  }
  .small {
    flex: none;
    font-size: 12px;
  }
  .unread {
    color: var(--working);
  }
</style>

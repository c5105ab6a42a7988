<script lang="ts">
  import type { Protection } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { spell, withVisibleCharacters } from './spell';

  interface Props {
    project: string;
    trust: Protection['trust'];
    answer: (fingerprint: string, trust: boolean) => Promise<void>;
    onclose: () => void;
  }

  const { project, trust, answer, onclose }: Props = $props();
  const sources = $derived([...new Set(trust.items.map(({ source }) => source))]);
  const trusted = $derived(trust.state === 'trusted' || trust.state === 'vouched');
  const hasChanged = $derived(trust.items.some(({ isNew }) => isNew));
  let busy = $state(false);
  let problem = $state('');

  async function decide(trusts: boolean) {
    [busy, problem] = [true, ''];
    await answer(trust.fingerprint, trusts).catch((error: unknown) => (problem = messageOf(error)));
    busy = false;
  }
</script>

<Dialog title={trusted ? t.trust.titleTrusted(project) : t.trust.title(project)} {onclose}>
  <div class="text">
    <p>{trusted ? t.trust.inUse : hasChanged ? t.trust.changed : t.trust.waits}</p>
    {#each sources as source (source)}
      <section>
        <h3 class="mono dim">{withVisibleCharacters(source)}</h3>
        <ul>
          {#each trust.items.filter((item) => item.source === source) as item, index (index)}
            <li>
              <div class="row">
                <strong class="mono">{withVisibleCharacters(item.name)}</strong>
                {#if item.isNew}<span class="pill">{t.trust.isNew}</span>{/if}
              </div>
              {#if item.value !== undefined}<pre class="mono">{spell(item.value)}</pre>{/if}
            </li>
          {/each}
        </ul>
      </section>
    {/each}
    <p class="dim">
      {trust.state === 'vouched' ? t.trust.vouched : trusted ? t.trust.asksAgain : t.trust.meaning}
    </p>
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    {#if trust.state !== 'vouched'}
      <footer class="row">
        <button class="button" disabled={busy} onclick={() => decide(false)}>
          {trusted ? t.trust.revoke : t.trust.decline}
        </button>
        {#if !trusted}
          <button class="button primary" disabled={busy} onclick={() => decide(true)}>
            {t.trust.accept}
          </button>
        {/if}
      </footer>
    {/if}
  </div>
</Dialog>

<style>
  .text {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    overflow-wrap: anywhere;
  }
  h3 {
    margin-bottom: 6px;
    font-weight: 400;
  }
  ul {
    margin: 0;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
    list-style: none;
  }
  li {
    padding: 8px 12px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  strong {
    color: var(--type);
  }
  pre {
    margin: 4px 0 0;
    white-space: pre-wrap;
  }
  .pill {
    flex: none;
    border-color: var(--needs-you);
    color: var(--needs-you);
  }
  footer {
    justify-content: flex-end;
  }
</style>

<script lang="ts">
  import type { Protection } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { describe, KINDS } from './effects';
  import { withVisibleCharacters } from './spell';
  import TrustEntry from './TrustEntry.svelte';

  interface Props {
    project: string;
    /** The other agent that the items are for, if they are not for Coppice. */
    agent?: string;
    trust: Protection['trust'];
    answer: (fingerprint: string, trust: boolean) => Promise<void>;
    onclose: () => void;
  }

  const { project, agent, trust, answer, onclose }: Props = $props();
  const sections = $derived.by(() => {
    const ranked = trust.items.map((item) => ({ item, kind: describe(item).kind }));
    const ofKind = (wanted: string) =>
      ranked.flatMap(({ item, kind }) => (kind === wanted ? item : []));
    return [
      {
        title: t.trust.whatChanged,
        items: KINDS.flatMap(ofKind).filter(({ change }) => change),
        removed: trust.removed,
      },
      ...KINDS.map((kind) => ({
        title: trust.hasChanged ? t.trust.asBefore(t.trust.kinds[kind]) : t.trust.kinds[kind],
        items: ofKind(kind).filter(({ change }) => !change),
        removed: [],
      })),
    ].filter(({ items, removed }) => items.length + removed.length > 0);
  });
  const trusted = $derived(trust.state === 'trusted' || trust.state === 'vouched');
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
    <p>{trusted ? t.trust.inUse : trust.hasChanged ? t.trust.changed : t.trust.waits}</p>
    {#each sections as { title, items, removed } (title)}
      <section aria-label={title}>
        <h3>{title}</h3>
        <ul>
          {#each items as item, index (index)}<TrustEntry {item} />{/each}
          {#each removed as name, index (index)}
            <li class="removed dim">{t.trust.removed(withVisibleCharacters(name))}</li>
          {/each}
        </ul>
      </section>
    {/each}
    <p class="dim">
      {#if agent}{t.agents.trustMeaning(agent)}{:else}
        {trust.state === 'vouched'
          ? t.trust.vouched
          : trusted
            ? t.trust.asksAgain
            : t.trust.meaning}{/if}
    </p>
    {#if trust.state !== 'vouched'}
      <footer class="row">
        {#if problem}<p class="problem grow" role="alert">{problem}</p>{/if}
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
  }
  ul {
    margin: 0;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
    list-style: none;
  }
  .removed {
    padding: 9px 12px;
  }
  ul > :global(li + li) {
    border-top: 1px solid var(--line);
  }
  /* It lies over the padding of the dialog's body, which is what scrolls. */
  footer {
    position: sticky;
    bottom: -16px;
    justify-content: flex-end;
    margin: 0 -18px -16px;
    padding: 12px 18px;
    border-top: 1px solid var(--line);
    background: var(--background);
  }
  button {
    flex: none;
  }
</style>

<script lang="ts">
  import type { Invited } from '../backend/contract';
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';

  const { invited, onanother }: { invited: Invited; onanother: () => void } = $props();
  const { link, invitation, entrance } = $derived(invited);
  const words = t.share;

  async function drawing(text: string): Promise<string> {
    const { renderSVG } = await import('uqr');
    return `data:image/svg+xml,${encodeURIComponent(renderSVG(text, { ecc: 'M', border: 4 }))}`;
  }
</script>

<section aria-label={words.linkFor(invitation.name)}>
  <div class="code">
    {#await drawing(link) then src}<img {src} alt={words.code} />{/await}
  </div>
  <div class="words">
    <h3>{words.linkFor(invitation.name)}</h3>
    <div class="row">
      <input
        class="field mono grow"
        readonly
        aria-label={words.link}
        value={link}
        {@attach (input) => (input.focus(), input.select())}
      />
      <CopyButton text={link} />
    </div>
    <p class="dim">{words.once} {entrance.isLocal ? words.localOnly : ''}</p>
    <button class="button" onclick={onanother}>{words.another}</button>
  </div>
</section>

<style>
  section {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 16px;
  }
  .code,
  img {
    width: 180px;
    height: 180px;
    border-radius: 6px;
  }
  .words {
    display: grid;
    flex: 1 1 240px;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 8px;
  }
  p {
    font-size: 12px;
  }
  .button {
    justify-self: start;
  }
</style>

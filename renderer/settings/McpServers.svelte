<script lang="ts">
  import { t } from '../locale';
  import { Submission } from '../ui/submission.svelte';
  import type { Layer } from './layer.svelte';
  import Row from './Row.svelte';
  import { useSearch } from './search';
  import ServerItem, { type Shown } from './ServerItem.svelte';
  import type { Extensions } from './servers';

  interface Props {
    layer: Layer;
    extensions: Extensions | undefined;
    sessionId: string | undefined;
    ontrust: () => void;
    onclose: () => void;
  }

  const { layer, extensions, sessionId, ontrust, onclose }: Props = $props();
  const search = useSearch();
  const words = t.settings.mcp;
  const own = $derived(layer.view?.own.mcpServers ?? {});
  const servers = $derived.by((): Shown[] => {
    const [listed, file] = [extensions?.servers ?? [], layer.view?.file];
    const unlisted = Object.keys(own)
      .filter((name) => !listed.some((each) => each.name === name && each.file === file))
      .map((name): Shown => {
        const isReplaced = listed.some((each) => each.name === name && each.state !== 'untrusted');
        return { name, file, detail: '', tools: 0, state: isReplaced ? 'replaced' : 'unread' };
      });
    return [...listed, ...unlisted];
  });
  const textOf = ({ name, detail }: Shown) => `${name} ${detail}`;
  const form = new Submission();
  let name = $state('');
  let line = $state('');

  async function add() {
    const [key, text] = [name.trim(), line.trim()];
    if (Object.hasOwn(own, key)) throw new Error(words.isTaken(key));
    // No shell reads it. Quotes only hold a word together.
    const [command = '', ...args] = (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
      word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
    );
    const isAddress = /^https?:\/\//.test(text);
    await layer.save(['mcpServers', key], isAddress ? { url: text } : { command, args });
    [name, line] = ['', ''];
  }
</script>

<Row
  label={words.title}
  hint={extensions && !extensions.servers ? t.settings.pluginIsOff('mcp') : words.hint}
  keywords={['mcpServers', ...servers.map(textOf)]}
  problem={form.problem}
  stacked
>
  <div class="servers grow">
    {#if servers.length > 0}
      <ul class="servers" aria-label={words.title}>
        {#each search.among(servers, words.title, textOf) as server (`${server.file} ${server.name}`)}
          <ServerItem {server} {layer} {sessionId} {ontrust} {onclose} />
        {/each}
      </ul>
    {/if}
    <form class="row" onsubmit={form.of(add)}>
      <input
        class="field name"
        aria-label={words.name}
        placeholder={words.name}
        bind:value={name}
      />
      <input
        class="field grow"
        aria-label={words.line}
        placeholder={words.line}
        spellcheck="false"
        bind:value={line}
      />
      <button class="button" disabled={form.busy || !name.trim() || !line.trim()}>
        {words.add}
      </button>
    </form>
  </div>
</Row>

<style>
  .servers {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .name {
    width: 24%;
  }
</style>

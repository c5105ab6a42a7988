<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';
  import { Submission } from '../ui/submission.svelte';
  import type { Layer } from './layer.svelte';
  import Row from './Row.svelte';

  interface Server {
    url?: string;
    command?: string;
    args?: unknown;
    disabled?: boolean;
  }

  const { layer }: { layer: Layer } = $props();
  const words = t.settings.mcp;
  const servers = $derived((layer.own('mcpServers') ?? {}) as Record<string, Server>);
  const form = new Submission();
  let name = $state('');
  let line = $state('');
  let removing = $state('');

  const describe = ({ url, command, args }: Server) => url ?? [command, args].flat().join(' ');

  async function add() {
    const [key, text] = [name.trim(), line.trim()];
    if (key in servers) throw new Error(words.isTaken(key));
    // No shell reads it. Quotes only hold a word together.
    const [command = '', ...args] = (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
      word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
    );
    const isAddress = /^https?:\/\//.test(text);
    await layer.save(['mcpServers', key], isAddress ? { url: text } : { command, args });
    [name, line] = ['', ''];
  }
</script>

<Row label={words.title} hint={words.hint} problem={form.problem} stacked>
  <div class="servers grow">
    {#each Object.entries(servers) as [key, server] (key)}
      <div class="row">
        <label class="row grow">
          <input
            type="checkbox"
            checked={!server.disabled}
            onchange={form.of(() =>
              layer.save(['mcpServers', key, 'disabled'], server.disabled ? undefined : true),
            )}
          />
          {key}
          <code class="dim clip grow">{describe(server)}</code>
        </label>
        {#if removing === key}
          <button
            class="problem"
            onclick={form.of(() => layer.save(['mcpServers', key], undefined))}
            onblur={() => (removing = '')}
            {@attach (button) => button.focus()}
          >
            {t.endpoints.confirmRemoval}
          </button>
        {:else}
          <button
            class="icon-button"
            aria-label={words.remove(key)}
            onclick={() => (removing = key)}
          >
            <X size={14} />
          </button>
        {/if}
      </div>
    {/each}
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
  .name {
    width: 24%;
  }
</style>

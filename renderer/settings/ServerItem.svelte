<script lang="ts" module>
  import type { Server } from './servers';

  /** The engine does not list an entry that another file's replaces, or that it has yet to read. */
  export type Shown = Omit<Server, 'state'> & { state: Server['state'] | 'replaced' | 'unread' };
</script>

<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleMinus from '@lucide/svelte/icons/circle-minus';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import { t } from '../locale';
  import Menu from '../ui/Menu.svelte';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';
  import type { Layer } from './layer.svelte';
  import { isInTrouble } from './servers';

  interface Props {
    server: Shown;
    layer: Layer;
    sessionId: string | undefined;
    ontrust: () => void;
    onclose: () => void;
  }

  const { server, layer, sessionId, ontrust, onclose }: Props = $props();
  const { backend, toasts } = useServices();
  const words = t.settings.mcp;
  const { name, state: standing, file } = $derived(server);
  /** Only this layer's entries can be changed here. */
  const entry = $derived(
    file === layer.view?.file ? layer.view?.own.mcpServers?.[name] : undefined,
  );
  const isOn = $derived(entry?.disabled !== true && entry?.enabled !== false);
  const isStarted = $derived(
    ['connecting', 'connected', 'retrying', 'failed', 'needs_sign_in'].includes(standing),
  );
  const work = new Submission();
  let log = $state<string>();
  let isRemoving = $state(false);

  const run = (action: string) =>
    backend.call('session/send', { sessionId: sessionId ?? '', text: `/mcp ${action} ${name}` });

  async function toggleLog() {
    if (log !== undefined) return void (log = undefined);
    const result = await run('logs');
    if (result.outcome === 'command' && result.view?.type === 'text') log = result.view.text;
  }

  /** Its questions come in the conversation. */
  function signIn() {
    run('login').catch(toasts.report);
    onclose();
  }

  async function toggle() {
    const wasOn = isOn;
    // Other agents' files say it that way.
    if (entry?.enabled === false) await layer.save(['mcpServers', name, 'enabled'], undefined);
    await layer.save(['mcpServers', name, 'disabled'], wasOn || undefined);
  }

  const items = $derived([
    ...(sessionId && isStarted
      ? [
          { label: words.reconnect, run: () => run('reconnect') },
          { label: log === undefined ? words.showLog : words.hideLog, run: toggleLog },
        ]
      : []),
    ...(entry ? [{ label: words.remove, run: () => (isRemoving = true), isDanger: true }] : []),
  ]);
</script>

<li aria-label={name}>
  <div class="head row">
    <label class="row grow">
      {#if entry}<input type="checkbox" checked={isOn} onchange={work.of(toggle)} />{/if}
      <span class="clip">{name}</span>
    </label>
    {#if isRemoving}
      <button
        class="problem"
        onclick={work.of(() => layer.save(['mcpServers', name], undefined))}
        onblur={() => (isRemoving = false)}
        {@attach (button) => void requestAnimationFrame(() => button.focus())}
      >
        {t.endpoints.confirmRemoval}
      </button>
    {:else if standing === 'needs_sign_in' && sessionId}
      <button class="button" onclick={signIn}>{words.signIn}</button>
    {:else if standing === 'untrusted' && sessionId}
      <button class="button" onclick={ontrust}>{words.review}</button>
    {/if}
    <span class={['state row', standing, isInTrouble(server) ? 'trouble' : 'dim']}>
      {#if standing === 'connected'}<CircleCheck size={13} />
      {:else if standing === 'connecting'}<LoaderCircle size={13} class="spin" />
      {:else if isInTrouble(server)}<CircleAlert size={13} />
      {:else}<CircleMinus size={13} />{/if}
      {standing === 'connected' ? words.offers(server.tools) : words.states[standing]}
    </span>
    {#if items.length > 0}<Menu label={words.more(name)} {items} />{/if}
  </div>
  {#if server.detail}<code class="dim clip" title={server.detail}>{server.detail}</code>{/if}
  {#if !entry}<p class="dim">{file}</p>{/if}
  {#if server.problem && standing !== 'needs_sign_in'}<p class="trouble">{server.problem}</p>{/if}
  {#if work.problem}<p class="problem" role="alert">{work.problem}</p>{/if}
  {#if log !== undefined}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <pre tabindex="0" {@attach (box) => box.scrollTo(0, box.scrollHeight)}>{log}</pre>
  {/if}
</li>

<style>
  li {
    padding: 4px 6px 6px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  .head {
    min-height: 26px;
  }
  input {
    margin: 0;
  }
  .button {
    padding: 1px 9px;
    font-size: 12px;
  }
  .state {
    flex: none;
    gap: 5px;
    font-size: 12px;
  }
  .state:last-child {
    padding-right: 4px;
  }
  .connected {
    color: var(--accent);
  }
  .trouble {
    color: var(--needs-you);
  }
  code {
    display: block;
  }
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  pre {
    max-height: 12lh;
    margin-top: 6px;
    padding: 6px 8px;
    border-radius: 6px;
    background: var(--background);
    overflow-y: auto;
  }
</style>

<script lang="ts">
  import type { ProviderStatus, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import Select from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import { Submission } from '../ui/submission.svelte';

  interface Props {
    session: SessionState | undefined;
    onadded: (provider: ProviderStatus) => unknown;
    onclose: () => void;
  }

  const { session, onadded, onclose }: Props = $props();
  const { backend, toasts } = useServices();
  const form = new Submission();
  const APIS = ['openai-chat', 'openai-responses', 'anthropic', 'ollama'] as const;

  const typed = $state<{ name: string; address: string; key: string; api?: (typeof APIS)[number] }>(
    { name: '', address: '', key: '' },
  );

  /** An error makes the form longer, and could push its buttons out of sight. */
  function keepInView(element: HTMLElement) {
    void form.problem;
    element.scrollIntoView({ block: 'nearest' });
  }

  async function add() {
    const { name, address, key, api } = typed;
    const added = await backend.call('endpoint/add', { name: name.trim(), address, key, api });

    toasts.note(t.endpoints.added(added.name, t.endpoints.apis[added.api], added.models.length));
    await onadded(added);
    // A session without a model takes the first that there is.
    const [first] = added.models;
    if (!session?.modelProblem || !first) return;
    const choices = { model: `${added.name}/${first.id}` };
    await backend.call('session/choose', { sessionId: session.id, choices }).catch(toasts.report);
  }
</script>

<form aria-label={t.endpoints.add} onsubmit={form.of(add)} {@attach keepInView}>
  <label>
    {t.endpoints.name}
    <input
      class="field"
      required
      spellcheck="false"
      placeholder="llama"
      bind:value={typed.name}
      {@attach (input) => input.focus()}
    />
  </label>
  <label>
    {t.endpoints.address}
    <input
      class="field"
      required
      spellcheck="false"
      placeholder="http://localhost:8080"
      bind:value={typed.address}
    />
  </label>
  <label>
    {t.endpoints.key}
    <input
      class="field"
      type="password"
      autocomplete="off"
      placeholder={t.endpoints.keyHint}
      bind:value={typed.key}
    />
  </label>
  <label>
    {t.endpoints.api}
    <Select
      choices={[
        { value: undefined, label: t.endpoints.detect },
        ...APIS.map((value) => ({ value, label: t.endpoints.apis[value] })),
      ]}
      bind:value={() => typed.api, (api) => ([typed.api, form.problem] = [api, ''])}
    />
  </label>
  {#if form.problem}<p class="problem" role="alert">{form.problem}</p>{/if}
  <footer class="row">
    <button class="button" type="button" onclick={onclose}>{t.common.cancel}</button>
    <button class="button primary" disabled={form.busy}>
      {form.busy ? t.endpoints.adding : t.endpoints.confirm}
    </button>
  </footer>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  label {
    display: grid;
    grid-template-columns: 70px minmax(0, 1fr);
    align-items: center;
  }
  p {
    font-size: 12px;
  }
  footer {
    justify-content: end;
  }
</style>

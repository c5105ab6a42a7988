<script lang="ts">
  import type { Choices, Mode, SessionState, ThinkingLevel } from '../backend/contract';
  import { t } from '../locale';
  import Picker from '../ui/Picker.svelte';
  import { useServices } from '../ui/services';

  const { current, choose }: { current: SessionState; choose: (choices: Choices) => void } =
    $props();
  const services = useServices();
  const LEVELS: ThinkingLevel[] = ['off', 'low', 'medium', 'high', 'xhigh', 'max'];

  async function listModels() {
    const providers = await services.backend.call('provider/list', { sessionId: current.id });
    const models = providers.flatMap(({ name, models }) =>
      models.map(({ id, tools }) => {
        const value = `${name}/${id}`;
        return { value, label: tools === false ? t.setup.noTools(value) : value };
      }),
    );
    return [...models, { value: '', label: t.composer.manageModels }];
  }
</script>

<Picker
  label={t.composer.model}
  shown={current.model ?? t.composer.noModel}
  value={current.model}
  load={listModels}
  onpick={(model) => (model ? choose({ model }) : services.openSettings())}
/>
<Picker
  label={t.composer.effort}
  shown={t.composer.effortIs(current.thinking)}
  value={current.thinking}
  load={() => LEVELS.map((value) => ({ value }))}
  onpick={(level) => choose({ thinking: level as ThinkingLevel })}
/>
<Picker
  label={t.composer.mode}
  shown={current.mode}
  value={current.mode}
  danger={current.mode === 'auto'}
  load={() =>
    Object.entries(t.composer.modes).map(([value, description]) => ({ value, description }))}
  onpick={(mode) => choose({ mode: mode as Mode })}
/>

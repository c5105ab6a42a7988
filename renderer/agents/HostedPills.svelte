<!-- The composer's choices for a hosted agent: the agent, and what that itself offers. -->
<script lang="ts">
  import type { AgentOption, HostedState } from '../backend/contract';
  import { t } from '../locale';
  import Picker from '../ui/Picker.svelte';
  import { useServices } from '../ui/services';
  import { agentChoices } from './choices';

  interface Props {
    sessionId: string;
    cwd: string;
    hosted: HostedState;
    onagent: (agent: string) => void;
  }

  const { sessionId, cwd, hosted, onagent }: Props = $props();
  const { backend, toasts } = useServices();
  const model = $derived(hosted.options.find(({ id }) => id === 'model'));
  const others = $derived(
    hosted.options.filter((each) => each !== model && each.choices.length > 1),
  );

  const nameOf = ({ choices, value }: AgentOption) =>
    choices.find((each) => each.value === value)?.name ?? value;

  function choose(option: string, value: string) {
    backend.call('agent/choose', { sessionId, option, value }).catch(toasts.report);
  }

  const listOthers = () =>
    others.flatMap((option) =>
      option.choices.map(({ value, name, description }) => ({
        value: JSON.stringify([option.id, value]),
        label: `${option.name}: ${name}`,
        description: value === option.value ? t.agents.current : description,
      })),
    );
</script>

<Picker
  label={t.agents.agent}
  shown={hosted.title}
  value={hosted.name}
  load={async () => agentChoices(await backend.call('agent/list', { folder: cwd }))}
  onpick={(agent) => agent !== hosted.name && onagent(agent)}
/>
{#if model}
  <Picker
    label={t.composer.model}
    shown={nameOf(model)}
    value={model.value}
    load={() => model.choices.map(({ name, ...choice }) => ({ ...choice, label: name }))}
    onpick={(value) => choose(model.id, value)}
  />
{/if}
{#if others.length > 0}
  <Picker
    label={t.agents.optionsOf(hosted.title)}
    shown={t.agents.options}
    value={null}
    load={listOthers}
    onpick={(picked) => choose(...(JSON.parse(picked) as [string, string]))}
  />
{/if}

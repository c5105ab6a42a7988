<script lang="ts">
  import { t } from '../locale';
  import Select, { type Choice } from '../ui/Select.svelte';
  import type { AgentList } from './agent-list.svelte';
  import { agentChoices } from './choices';

  interface Props {
    agents: AgentList;
    value: string;
    label?: string;
    /** They follow Coppice's own. */
    more?: Choice<string>[];
  }

  let { agents, value = $bindable(), label = t.agents.agent, more = [] }: Props = $props();
  const listed: Choice<string>[] = $derived(agentChoices(agents.all));
</script>

<Select
  aria-label={label}
  choices={listed.toSpliced(1, 0, ...more)}
  placeholder={value}
  bind:value
/>

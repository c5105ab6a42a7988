<script lang="ts">
  interface Props {
    label: string;
    /** `null` while it is empty. */
    value: number | null;
    placeholder?: string;
    required?: boolean;
  }

  let { label, value = $bindable(), placeholder, required = false }: Props = $props();
</script>

<label class="row">
  {label}
  <input class="field" type="number" min="0" step="any" {placeholder} {required} bind:value />
</label>

<style>
  label {
    gap: 6px;
    white-space: nowrap;
  }
  input {
    width: 86px;
  }
</style>

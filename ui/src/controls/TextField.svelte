<!-- One line of text, under its label. Other attributes go to the input. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  type Props = HTMLInputAttributes & { label: string; value: string };

  let { label, value = $bindable(), ...rest }: Props = $props();
</script>

<label class="labelled">
  {label}<input class="field" {...rest} bind:value />
</label>

<script lang="ts">
  import type { AppState } from '../../app.svelte';
  import type { Stage } from '../../session/stage.svelte';

  const { app, stage }: { app: AppState; stage: Stage } = $props();
</script>

<button onclick={() => app.leaveTool()}>{stage?.view}</button>

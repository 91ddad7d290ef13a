<script lang="ts">
  import type { AppState } from '../app.svelte';

  const { app }: { app: AppState } = $props();
</script>

<button onclick={() => app.leaveTool()}>Back</button>

<!-- Where the playhead is, for presenter mode, which has no timeline. -->
<script lang="ts">
  import { figure } from '../format';
  import type { Stage } from '../session/stage.svelte';

  const { stage }: { stage: Stage } = $props();
  const { session, playhead } = $derived(stage);
</script>

<strong>
  <span class="whose">{stage.name ?? `Prompt ${playhead.frame?.call.prompt}`} ·</span>
  <span class="number" data-test="counter">
    Call {figure(playhead.index + 1)} of {figure(session.calls.length)}
  </span>
</strong>

<style>
  strong {
    font-size: 1.15rem;
    white-space: nowrap;
  }

  @container screen (width < 40rem) {
    .whose {
      display: none;
    }
  }
</style>

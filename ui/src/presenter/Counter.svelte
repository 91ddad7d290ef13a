<!-- Where the playhead is, for presenter mode, which has no timeline. -->
<script lang="ts">
  import { integer } from '../format';
  import type { Needs } from '../session';

  const { session, playhead }: Needs<'session' | 'playhead'> = $props();
  const { sessions, thread } = $derived(session.latest);
  const name = $derived(sessions.find((each) => each.thread === thread)?.name);
</script>

<strong class="one-line large">
  <span class="whose">{name ?? `Prompt ${playhead.frame?.call.prompt}`} ·</span>
  <span class="number" data-test="counter">
    Call {integer(playhead.index + 1)} of {integer(session.calls.length)}
  </span>
</strong>

<style>
  @container screen (width < 40rem) {
    .whose {
      display: none;
    }
  }
</style>

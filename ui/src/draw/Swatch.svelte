<script lang="ts">
  import type { Paint } from '../layout';
  import { backgroundOf, colourOf } from './paints';

  interface Props {
    paint: Paint;
    /** The kind of file that a tool result holds, shown as a corner. */
    mark?: Paint | null;
  }

  const { paint, mark }: Props = $props();
</script>

<span class="swatch rigid" style:background={backgroundOf(paint)}>
  {#if mark}<span class="mark grows" style:background={colourOf(mark)}></span>{/if}
</span>

<style>
  .swatch {
    display: inline-flex;
    width: 1.12em;
    height: 1.12em;
    border-radius: 0.22em;
    outline: 1px solid var(--edge);
    outline-offset: -1px;
  }

  .mark {
    border-radius: inherit;
    clip-path: polygon(100% 0, 100% 100%, 0 100%);
  }
</style>

<script lang="ts">
  import { backgroundOf, colourOf, type Paint } from './paints';

  interface Props {
    paint: Paint;
    /** The kind of file that a tool result holds, shown as a corner. */
    mark?: Paint | null;
  }

  const { paint, mark }: Props = $props();
</script>

<span class="swatch" style:background={backgroundOf(paint)}>
  {#if mark}<span class="mark" style:background={colourOf(mark)}></span>{/if}
</span>

<style>
  .swatch {
    display: inline-flex;
    flex: none;
    width: 1.12em;
    height: 1.12em;
    overflow: hidden;
    border-radius: 0.22em;
    box-shadow: inset 0 0 0 1px var(--edge);
  }

  .mark {
    flex: 1;
    clip-path: polygon(100% 0, 100% 100%, 0 100%);
  }
</style>

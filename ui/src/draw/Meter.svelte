<!-- A thin bar, for a row that states its number too. -->
<script lang="ts">
  const { share, colour = 'var(--ink)' }: { share: number; colour?: string } = $props();
</script>

<span class="meter">
  <span style:width="{Math.min(100, 100 * share)}%" style:background={colour}></span>
</span>

<style>
  .meter {
    display: block;
    height: 0.55rem;
    border-radius: 0.15rem;
    background: var(--well);
    overflow: hidden;
  }

  .meter span {
    display: block;
    min-width: 2px;
    height: 100%;
    box-shadow: inset 0 0 0 1px var(--edge);
  }
</style>

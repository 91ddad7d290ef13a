<!-- The numbers to the left of a chart, which fills the positioned parent. -->
<script lang="ts">
  interface Props {
    ticks: number[];
    top: number;
    name: (value: number) => string;
  }

  const { ticks, top, name }: Props = $props();
</script>

{#each ticks.filter((tick) => tick <= top) as tick (tick)}
  <span class="quiet small number" style:bottom="{(100 * tick) / top}%" aria-hidden="true">
    {name(tick)}
  </span>
{/each}

<style>
  span {
    position: absolute;
    right: calc(100% + 0.5rem);
    translate: 0 50%;
  }

  span::after {
    content: '';
    position: absolute;
    top: 50%;
    left: calc(100% + 0.2rem);
    width: 0.3rem;
    border-top: 1px solid var(--rule);
  }
</style>

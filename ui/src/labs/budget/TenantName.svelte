<script lang="ts">
  import Swatch from '../../draw/Swatch.svelte';
  import type { Stage } from '../../session/stage.svelte';

  const { stage, name }: { stage: Stage; name: string } = $props();
  const tenant = $derived(stage.session.latest.session.tenants.find((each) => each.name === name));
</script>

<th scope="row">
  <span>
    {#if tenant}<Swatch paint={tenant.swatch ?? 'role_labels'} />{name}{:else}<strong>
        {name}
      </strong>{/if}
  </span>
</th>

<style>
  span {
    display: flex;
    align-items: center;
    gap: 0.45rem;
  }
</style>

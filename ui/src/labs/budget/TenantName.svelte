<script lang="ts">
  import Swatch from '../../draw/Swatch.svelte';
  import type { Needs } from '../../session/viewer.svelte';

  const { session, name }: Needs<'session'> & { name: string } = $props();
  const tenant = $derived(session.tenants.find((each) => each.name === name));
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

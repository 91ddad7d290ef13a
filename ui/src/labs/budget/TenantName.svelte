<script lang="ts">
  import { Swatch } from '../../draw';
  import { paintOfTenant } from '../../layout';
  import type { Needs } from '../../session';

  const { session, name }: Needs<'session'> & { name: string } = $props();
  const tenant = $derived(session.tenants.find((each) => each.name === name));
</script>

<th scope="row">
  <span class="inline">
    {#if tenant}<Swatch paint={paintOfTenant(tenant.swatch)} />{name}{:else}<strong>
        {name}
      </strong>{/if}
  </span>
</th>

<style>
  span {
    gap: 0.45rem;
  }
</style>

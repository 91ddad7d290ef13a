<script lang="ts">
  import type { Role } from '../backend';

  const { role }: { role: Role | null } = $props();
  const SHORT: Partial<Record<Role, string>> = { assistant: 'asst', developer: 'dev' };
</script>

<span class={['role mono', { unknown: !role }]}>[{role ? (SHORT[role] ?? role) : '?'}]</span>

<style>
  .role {
    flex: none;
    width: 5.5em;
    border-radius: 0.25rem;
    background: var(--ink);
    color: var(--card);
    font-size: var(--small);
    font-weight: 600;
    line-height: 1.42;
    text-align: center;
  }

  .unknown {
    background: var(--well);
    color: var(--quiet);
  }
</style>

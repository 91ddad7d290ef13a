<script lang="ts">
  const { message }: { message: string } = $props();
</script>

{#if message}<p class="alert" role="alert">{message}</p>{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>

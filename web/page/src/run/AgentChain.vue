<script setup lang="ts">
import { useLoad } from "../gateway/load";
import type { Account } from "../gateway/types";

const chain = defineModel<string[]>({ required: true });
const accounts = useLoad<Account[]>(() => "accounts");

function toggle(id: string) {
  chain.value = chain.value.includes(id) ? chain.value.filter((other) => other !== id) : [...chain.value, id];
}
</script>

<template>
  <div v-if="accounts.data && accounts.data.length > 1" class="archy-field" role="group" aria-label="Who does the work">
    <span>Who does the work</span>
    <div class="menu outlined">
      <button
        v-for="account in accounts.data"
        :key="account.id"
        type="button"
        :aria-pressed="chain.includes(account.id)"
        @click="toggle(account.id)"
      >
        <span>{{ chain.includes(account.id) ? `${chain.indexOf(account.id) + 1}. ` : "" }}{{ account.title }}</span>
        <small v-if="account.obstacle">{{ account.obstacle }}</small>
      </button>
    </div>
    <small>Choose none to leave it as it is, or several, in order, for the next to take over at a limit.</small>
  </div>
</template>

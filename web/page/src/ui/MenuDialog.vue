<script setup lang="ts">
import type { MenuItem } from "./dialogs";
import { report } from "./toast";
import ViewDialog from "./ViewDialog.vue";

const props = defineProps<{ title: string; items: MenuItem[] }>();
// A long menu of plain names takes two columns, so that its last entries are in view on a phone.
const paired = props.items.length > 7 && props.items.every((item) => !item.detail);
const emit = defineEmits<{ close: [] }>();

async function choose(item: MenuItem) {
  emit("close");
  try {
    await item.act();
  } catch (thrown) {
    report(thrown);
  }
}
</script>

<template>
  <ViewDialog :title="title" @close="$emit('close')">
    <div class="menu" :class="{ 'outlined paired': paired }">
      <button
        v-for="(item, i) in items"
        :key="i"
        type="button"
        :class="{ destructive: item.destructive }"
        :aria-current="item.current"
        @click="choose(item)"
      >
        <span class="clamp">{{ item.name }}</span>
        <small v-if="item.detail" class="clamp">{{ item.detail }}</small>
      </button>
    </div>
  </ViewDialog>
</template>

<script setup lang="ts">
import { ArchyButton } from "@kit";
import type { IconName } from "./icons";
import LineIcon from "./LineIcon.vue";

defineProps<{ label: string; icon: IconName }>();
</script>

<!-- It leaves the focus and the selection where they are, so the software keyboard stays too. -->
<template>
  <ArchyButton kind="quiet" class="icon-button" :aria-label="label" :title="label" @mousedown.prevent>
    <LineIcon :name="icon" />
  </ArchyButton>
</template>

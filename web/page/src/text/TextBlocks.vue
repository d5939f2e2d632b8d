<script setup lang="ts">
import type { Block, List } from "../gateway/types";
import { copy } from "../ui/toast";
import CodeLines from "./CodeLines.vue";
import { plainText, TextLine } from "./TextLine";

defineProps<{ blocks?: List<Block> }>();

const copyBlock = (block: Block) => copy((block.lines ?? []).map(plainText).join("\n"));
</script>

<template>
  <div class="prose">
    <div
      v-for="(block, i) in blocks"
      :key="i"
      class="block"
      :class="{ quoted: block.quoted, item: block.indent }"
      :style="{ '--indent': Math.min(block.indent ?? 0, 6) }"
    >
      <span v-if="block.marker" class="marker">{{ block.marker }}</span>
      <hr v-if="block.kind === 'rule'" />
      <div v-else-if="block.kind === 'code'" class="well padded">
        <button type="button" class="copy-code" @click="copyBlock(block)">Copy</button>
        <CodeLines :lines="block.lines ?? []" />
      </div>
      <div v-else-if="block.kind === 'table'" class="table" tabindex="0">
        <table>
          <tr v-for="(row, r) in block.rows" :key="r">
            <component :is="r === 0 ? 'th' : 'td'" v-for="(cell, c) in row" :key="c"
              ><TextLine :line="cell"
            /></component>
          </tr>
        </table>
      </div>
      <component :is="block.kind === 'heading' ? 'h3' : 'p'" v-else :data-level="block.level">
        <span v-for="(line, l) in block.lines" :key="l" class="line"><TextLine :line="line" /></span>
      </component>
    </div>
  </div>
</template>

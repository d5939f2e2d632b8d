<script setup lang="ts">
import { ref } from "vue";
import { useRouter } from "vue-router";
import { post, withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { Project, Run, Session } from "../gateway/types";
import { useCommands } from "../run/commands";
import RunTerms from "../run/RunTerms.vue";
import FormDialog from "../ui/FormDialog.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import TextField from "../ui/TextField.vue";

const props = defineProps<{ session: Session }>();
const router = useRouter();
// A second try after a lost answer starts no second run.
const requestID = crypto.randomUUID();

const message = ref(props.session.name);
const project = useLoad<Project>(() => withQuery("project", { dir: props.session.workspace }));
const { check, prepare } = useCommands(() => project.data);
const unconfined = ref(false);

async function land() {
  const run = await post<Run>("runs", {
    request_id: requestID,
    route: "session",
    dir: props.session.workspace,
    goal: message.value,
    check: check.value,
    prepare: prepare.value,
    unconfined: unconfined.value,
  });
  await router.push(`/run/${run.id}`);
}
</script>

<template>
  <FormDialog title="Land this worktree" verb="Land" :send="land" :incomplete="!message.trim() || !project.data">
    <p>
      What is uncommitted is committed. The work is rebased, tested and added to the main checkout's branch. Nothing is
      pushed.
    </p>
    <TextField v-model="message" label="Commit message" prose />
    <RunTerms v-model:check="check" v-model:prepare="prepare" v-model:unconfined="unconfined" />
    <ProblemLine :text="project.failure?.message" />
    <template #status>
      <small v-if="project.data && !check.trim()">With no test command, it lands untested.</small>
    </template>
  </FormDialog>
</template>

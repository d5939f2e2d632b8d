import { post } from "../gateway/api";
import type { Review, Run, RunChoice } from "../gateway/types";
import { router } from "../router";
import { openShell } from "../session/actions";
import { confirm, openDialog, type MenuItem } from "../ui/dialogs";
import FolderDialog from "../ui/FolderDialog.vue";
import PolicyDialog from "./PolicyDialog.vue";
import RefusalDialog from "./RefusalDialog.vue";

/** Steers a run. A revert or a fresh start makes another run, which is then shown. */
export async function act(run: Run, action: object): Promise<void> {
  const next = await post<Run>(`runs/${run.id}/action`, action);
  if (next.id !== run.id) await router.push(`/run/${next.id}`);
}

function offer(run: Run, { name, action, question, consequence, verb }: RunChoice): MenuItem {
  const send = () => act(run, action);
  if (!question) return { name, act: send };
  return { name, act: () => confirm({ title: question, text: consequence, verb, destructive: true, send }) };
}

function askRelocate(run: Run) {
  const choose = (dir: string) => act(run, { action: "relocate", dir });
  openDialog(FolderDialog, {
    title: "Find the repository",
    start: "",
    note: "Approvals do not carry over a move.",
    choose,
  });
}

export function runMenu(run: Review): (MenuItem | false)[] {
  const reject = () => openDialog(RefusalDialog, { run, ruling: "rejected", comments: 0 });
  return [
    !!run.checkpoint && { name: "Reject, and have it done again…", act: reject },
    !run.pruned && { name: "Open a terminal there", act: () => openShell(run.mend_in) },
    run.open && { name: "Automatic approval…", act: () => openDialog(PolicyDialog, { run }) },
    run.state === "held" && { name: "The repository has moved…", act: () => askRelocate(run) },
    ...run.menu.map((choice) => offer(run, choice)),
  ];
}

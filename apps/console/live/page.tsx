import type { CallView, TaskView } from "#runtime";
import { CallTable } from "../calls/table.tsx";
import { QUESTIONS_MS, Questions } from "../tasks/questions.tsx";
import { Badge, Empty, Heading, hrefOf, Loaded, type Page, useApi } from "../ui/index.ts";

const useCalling = () => useApi<TaskView[]>("/tasks?status=calling", { everyMs: QUESTIONS_MS });

function Alert() {
  const waiting = useCalling().data?.flatMap(({ questions }) => questions).length ?? 0;
  return waiting > 0 && <Badge tone="warn">{waiting === 1 ? "1 question" : `${waiting} questions`}</Badge>;
}

function Live() {
  const calls = useApi<CallView[]>("/calls?live=true&limit=1000", { everyMs: QUESTIONS_MS });
  const tasks = useCalling();
  return (
    <>
      <Heading title="Live calls" about="On every server that shares this database. Open one to watch it." />
      {tasks.data?.map((task) => (
        <Questions key={task.id} task={task} onAnswer={tasks.reload} />
      ))}
      <Loaded from={calls}>
        {(live) =>
          live.length > 0 ? (
            <CallTable calls={live} areLive />
          ) : (
            <Empty title="Nobody is on the line">
              Calls appear here as they start. <a href={hrefOf(["talk"])}>Talk to an agent</a>, or{" "}
              <a href={hrefOf(["tasks", "new"])}>place a call</a>.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

export const page: Page = { path: "live", title: "Live", rank: 20, Alert, View: Live };

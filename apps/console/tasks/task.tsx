import type { TaskView } from "#runtime";
import { LiveTranscript } from "../call/live-transcript.tsx";
import { Action, api, Card, Form, Heading, hrefOf, Loaded, moment, Table, useApi, Value } from "../ui/index.ts";
import { FactFields, factsIn } from "./facts.tsx";
import { QUESTIONS_MS, Questions } from "./questions.tsx";
import { Status } from "./status.tsx";

const filled = (fields: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => Object.keys(value ?? {}).length > 0));

function Task({ task, reload }: { task: TaskView; reload(): void }) {
  const { id, status, calls, missing, briefing } = task;
  const act = (action: string, body?: object) => api(`/tasks/${id}/${action}`, { method: "POST", body }).then(reload);
  const learned = filled({ "They will ask for": briefing?.missing, Instead: briefing?.form, Notes: briefing?.notes });
  const callId = calls.findLast((call) => call.callId)?.callId;
  return (
    <>
      <Heading
        title={`${task.agent} → ${task.to}`}
        about={
          <>
            <Status of={status} />
            <span>{moment(task.createdAt)}</span>
            {task.nextCallAt && <span>Next call: {moment(task.nextCallAt)}</span>}
            {task.campaignId && <a href={hrefOf(["campaigns", task.campaignId])}>Its campaign</a>}
          </>
        }
      >
        {(status === "waiting" || status === "calling") && (
          <Action look="danger" confirm="Cancel this task, and end its call?" run={() => act("cancel")}>
            Cancel the task
          </Action>
        )}
      </Heading>
      <Questions task={task} onAnswer={reload} />
      <div className="columns">
        <div className="stack">
          <Card title="Task">
            <Value of={filled({ Goal: task.goal, From: task.from, Facts: task.facts, Secrets: task.secrets })} />
          </Card>
          {task.summary && (
            <Card title="Result">
              <Value
                of={filled({
                  Summary: task.summary,
                  Fields: task.fields,
                  References: task.references,
                  Accepted: task.accepted,
                  "Still to do": task.todo,
                })}
              />
            </Card>
          )}
          {Object.keys(learned).length > 0 && (
            <Card title="Known from earlier calls">
              <Value of={learned} />
            </Card>
          )}
          {status === "needs_info" && task.callsLeft > 0 && (
            <Card title="They need more">
              <Form submit="Call again" onSubmit={(form) => act("resume", factsIn(form))}>
                <FactFields names={missing} />
              </Form>
            </Card>
          )}
          {calls.length > 0 && (
            <Table
              rows={calls}
              keyOf={({ startedAt }) => startedAt}
              columns={[
                {
                  name: "Call",
                  cell: ({ callId, startedAt }) =>
                    callId ? <a href={hrefOf(["calls", callId])}>{moment(startedAt)}</a> : moment(startedAt),
                },
                { name: "Result", cell: ({ result }) => <Status of={result ?? "calling"} /> },
                { name: "Summary", kind: "text", cell: ({ summary }) => summary },
              ]}
            />
          )}
        </div>
        {callId && <LiveTranscript key={callId} id={callId} />}
      </div>
    </>
  );
}

export function TaskPage({ id }: { id: string }) {
  const task = useApi<TaskView>(`/tasks/${encodeURIComponent(id)}`, { everyMs: QUESTIONS_MS });
  return <Loaded from={task}>{(data) => <Task task={data} reload={task.reload} />}</Loaded>;
}

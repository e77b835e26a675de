import "./tasks.css";
import type { TaskView } from "#runtime";
import {
  type Column,
  Empty,
  Filter,
  Heading,
  hrefOf,
  inWords,
  moment,
  type Page,
  Paged,
  Table,
  useAddress,
} from "../ui/index.ts";
import { NewTask } from "./new-task.tsx";
import { STATUS_TONES, Status } from "./status.tsx";
import { TaskPage } from "./task.tsx";

const COLUMNS: Column<TaskView>[] = [
  { name: "To", cell: ({ to }) => to },
  { name: "Agent", isMinor: true, cell: ({ agent }) => agent },
  { name: "Goal", kind: "text", cell: ({ goal }) => goal },
  { name: "Made", kind: "when", cell: ({ createdAt }) => moment(createdAt) },
  { name: "Status", cell: ({ status }) => <Status of={status} /> },
];

function Tasks() {
  const { status } = useAddress().query;
  return (
    <>
      <Heading title="Tasks">
        <Filter name="status" any="Any status" options={Object.keys(STATUS_TONES)} label={inWords} />
        <a className="button primary" href={hrefOf(["tasks", "new"])}>
          Place a call
        </a>
      </Heading>
      <Paged<TaskView>
        path="/tasks"
        filters={{ status }}
        empty={
          <Empty title={status ? "No task has this status" : "No tasks yet"}>
            A task is something for an agent to get done by phone, in one call or a few.
          </Empty>
        }
      >
        {(tasks) => (
          <Table rows={tasks} columns={COLUMNS} keyOf={({ id }) => id} linkOf={({ id }) => hrefOf(["tasks", id])} />
        )}
      </Paged>
    </>
  );
}

export const page: Page = {
  path: "tasks",
  title: "Tasks",
  rank: 40,
  View({ path: [id] }) {
    if (id === undefined) return <Tasks />;
    return id === "new" ? <NewTask /> : <TaskPage id={id} />;
  },
};

import type { Outcome } from "#core";
import type { CallView } from "#runtime";
import {
  Action,
  api,
  Badge,
  type Column,
  clockTime,
  duration,
  hrefOf,
  inWords,
  moment,
  Table,
  type Tone,
} from "../ui/index.ts";

export const OUTCOME_TONES: Record<Outcome, Tone> = {
  completed: "good",
  transferred: "caller",
  caller_left: "plain",
  silence: "warn",
  time_limit: "sound",
  stopped: "thought",
  failed: "bad",
};

export function CallBadges({ call: { outcome, simulated } }: { call: CallView }) {
  return (
    <span>
      <Badge tone={outcome ? OUTCOME_TONES[outcome] : "agent"}>{outcome ? inWords(outcome) : "● Live"}</Badge>{" "}
      {simulated && <Badge>Simulated</Badge>}
    </span>
  );
}

export function HangUp({ call }: { call: CallView }) {
  return (
    <Action
      look="danger"
      confirm="End this call? The agent will apologise and say goodbye."
      run={() => api(`/calls/${call.id}/hang-up`, { method: "POST" })}
    >
      Hang up
    </Action>
  );
}

const COLUMNS: Column<CallView>[] = [
  {
    name: "Far end",
    cell: ({ direction, from, to }) => (
      <>
        <span className="muted">{direction === "inbound" ? "from" : "to"}</span> {direction === "inbound" ? from : to}
      </>
    ),
  },
  { name: "Agent", isMinor: true, cell: ({ agent }) => agent },
  { name: "Said", kind: "text", cell: ({ preview }) => <span className="muted">{preview}</span> },
  { name: "Started", kind: "when", cell: ({ startedAt }) => moment(startedAt) },
  {
    name: "Length",
    kind: "number",
    isMinor: true,
    cell: ({ durationMs, startedAt }) => clockTime(durationMs ?? Date.now() - Date.parse(startedAt)),
  },
];

const ENDED: Column<CallView>[] = [
  { name: "Delay", kind: "number", isMinor: true, cell: ({ delayMs }) => delayMs !== null && duration(delayMs) },
  { name: "Outcome", cell: (call) => <CallBadges call={call} /> },
];
const LIVE: Column<CallView>[] = [{ name: "End", cell: (call) => <HangUp call={call} /> }];

/** `sought` opens each call where those words were said. */
export function CallTable({
  calls,
  areLive,
  sought,
}: {
  calls: readonly CallView[];
  areLive?: boolean;
  sought?: string;
}) {
  const columns = [...COLUMNS, ...(areLive ? LIVE : ENDED)];
  const linkOf = ({ id }: CallView) => hrefOf(["calls", id], { q: sought });
  return <Table rows={calls} columns={columns} keyOf={({ id }) => id} linkOf={linkOf} />;
}

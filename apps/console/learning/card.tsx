import type { Card, Debrief, TaskView } from "#runtime";
import { STATUS_TONES, Status } from "../tasks/status.tsx";
import {
  type Column,
  count,
  duration,
  Field,
  Form,
  Heading,
  hrefOf,
  inWords,
  Loaded,
  moment,
  Card as Panel,
  percent,
  Shares,
  Stats,
  Table,
  useApi,
} from "../ui/index.ts";
import { callsIn, correct, Line, TITLES } from "./line.tsx";
import { Prices } from "./prices.tsx";
import { RouteSteps } from "./route.tsx";

const WRITABLE = ["notes", "asks", "rules", "steps"] as const;

const statusOf = (outcome: string) => outcome as TaskView["status"];

const CALLS: Column<Debrief>[] = [
  { name: "When", cell: ({ startedAt }) => moment(startedAt) },
  { name: "Outcome", cell: ({ outcome }) => <Status of={statusOf(outcome)} /> },
  { name: "Summary", kind: "text", isMinor: true, cell: ({ summary }) => summary },
  { name: "Length", kind: "number", isMinor: true, cell: ({ durationMs }) => duration(durationMs) },
];

export const companyOf = ({ name, company }: Pick<Card, "company"> & Partial<Pick<Card, "name">>) =>
  name ?? company ?? "Campaigns";

function Figures({ statistics }: Pick<Card, "statistics">) {
  const { calls, successRate, meanDurationMs, meanHoldMs, outcomes } = statistics;
  if (calls === 0) return null;
  const parts = Object.entries(outcomes).map(([outcome, value]) => ({
    name: inWords(outcome),
    tone: STATUS_TONES[statusOf(outcome)],
    value,
  }));
  return (
    <>
      <Stats
        figures={{
          Calls: count(calls),
          Done: percent(successRate ?? 0),
          "Mean length": duration(meanDurationMs ?? 0),
          "Mean hold": meanHoldMs ? duration(meanHoldMs) : "None",
        }}
      />
      <Shares parts={parts} format={callsIn} />
    </>
  );
}

function Sections({ card, onChange }: { card: Card; onChange(): void }) {
  return Object.entries(TITLES).map(([section, title]) => {
    const lines = card.lines.filter((line) => line.section === section);
    return (
      lines.length > 0 && (
        <Panel key={section} title={title}>
          {section === "route" && card.route && <RouteSteps route={card.route} />}
          {section === "price" && card.prices && <Prices prices={card.prices} />}
          <ul className="lines">
            {lines.map((line) => (
              <Line key={line.id} line={line} cardId={card.id} onChange={onChange} />
            ))}
          </ul>
        </Panel>
      )
    );
  });
}

function NewLine({ card, onChange }: { card: Card; onChange(): void }) {
  async function add(form: FormData) {
    const section = form.get("section") as (typeof WRITABLE)[number];
    await correct(card.id, { add: [{ section, text: String(form.get("text")) }] });
    onChange();
  }
  const sections = (
    <select name="section" aria-label="Section">
      {WRITABLE.map((section) => (
        <option key={section} value={section}>
          {TITLES[section]}
        </option>
      ))}
    </select>
  );
  return (
    <Panel>
      <Form key={card.lines.length} submit="Add" onSubmit={add}>
        <Field label="Add a line" name="text" required maxLength={1000} hint="It stays, whatever later calls show." />
        <div>{sections}</div>
      </Form>
    </Panel>
  );
}

/** All that is known of one errand at one company. */
export function CardPage({ id }: { id: string }) {
  const path = `/cards/${encodeURIComponent(id)}`;
  const resource = useApi<Card>(path);
  const calls = useApi<Debrief[]>(`${path}/calls?limit=50`);
  return (
    <Loaded from={resource}>
      {(card) => (
        <>
          <Heading
            title={card.errand}
            about={
              <>
                <span>{companyOf(card)}</span>
                {card.name && <span>{card.company}</span>}
                <span>{card.agent}</span>
              </>
            }
          >
            <a className="button" href={hrefOf(["learning"])}>
              All cards
            </a>
          </Heading>
          <Figures statistics={card.statistics} />
          <div className="sections">
            <Sections card={card} onChange={resource.reload} />
            <NewLine card={card} onChange={resource.reload} />
          </div>
          <Loaded from={calls}>
            {(rows) =>
              rows.length > 0 && (
                <section className="stack">
                  <h2>{rows.length < card.statistics.calls ? `Its latest ${rows.length} calls` : "Its calls"}</h2>
                  <Table
                    rows={rows}
                    columns={CALLS}
                    keyOf={({ callId }) => callId}
                    linkOf={({ callId }) => hrefOf(["calls", callId])}
                  />
                </section>
              )
            }
          </Loaded>
        </>
      )}
    </Loaded>
  );
}

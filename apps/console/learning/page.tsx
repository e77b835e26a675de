import "./learning.css";
import type { Approval, Card, CardSummary } from "#runtime";
import {
  AgentFilter,
  Badge,
  type Column,
  count,
  Empty,
  Heading,
  hrefOf,
  Loaded,
  moment,
  type Page,
  Card as Panel,
  percent,
  Table,
  useAddress,
  useApi,
  withQuery,
} from "../ui/index.ts";
import { CardPage, companyOf } from "./card.tsx";
import { Line } from "./line.tsx";
import { dollars } from "./prices.tsx";

const PAGE_SIZE = 100;
const REFRESH = { everyMs: 10_000 };

const FIGURES: Column<Pick<Card, "statistics" | "prices">>[] = [
  { name: "Calls", kind: "number", isMinor: true, cell: ({ statistics }) => count(statistics.calls) },
  {
    name: "Done",
    kind: "number",
    cell: ({ statistics: { successRate } }) => successRate !== null && percent(successRate),
  },
  { name: "Usual price", kind: "number", isMinor: true, cell: ({ prices }) => prices && dollars(prices.usual) },
];

const CARDS: Column<Card>[] = [
  { name: "Errand", kind: "text", cell: ({ errand }) => errand },
  { name: "Company", cell: (card) => <span className="company">{companyOf(card)}</span> },
  {
    name: "Route",
    isMinor: true,
    cell: ({ route }) =>
      route?.steps[0] && (
        <Badge tone={route.doubted ? "warn" : "good"}>
          {route.doubted ? "In doubt" : `${route.steps.length}-step`}
        </Badge>
      ),
  },
  ...FIGURES,
  { name: "Last call", isMinor: true, cell: ({ statistics: { lastCallAt } }) => lastCallAt && moment(lastCallAt) },
];

const SUMMARIES: Column<CardSummary>[] = [
  { name: "Of", cell: ({ title }) => <span className="company">{title}</span> },
  { name: "They ask for", kind: "text", cell: ({ asks }) => asks.join(", ") },
  { name: "Cards", kind: "number", isMinor: true, cell: ({ cards }) => count(cards.length) },
  ...FIGURES,
];

function Approvals({ agent }: { agent?: string }) {
  const approvals = useApi<Approval[]>(withQuery("/approvals", { agent }), REFRESH);
  return (
    <Loaded from={approvals}>
      {(lines) =>
        lines.length > 0 && (
          <Panel title="Waiting for your approval" aside={<span className="muted">No call uses these yet.</span>}>
            <ul className="lines">
              {lines.slice(0, PAGE_SIZE).map((line) => (
                <Line
                  key={line.cardId + line.id}
                  line={line}
                  cardId={line.cardId}
                  onChange={approvals.reload}
                  source={
                    <a href={hrefOf(["learning", line.cardId])}>
                      {line.errand}, {companyOf(line)}
                    </a>
                  }
                />
              ))}
            </ul>
            {lines.length > PAGE_SIZE && (
              <p className="muted">{count(lines.length - PAGE_SIZE)} more wait behind these.</p>
            )}
          </Panel>
        )
      }
    </Loaded>
  );
}

function Summaries({ agent }: { agent?: string }) {
  const summaries = useApi<CardSummary[]>(withQuery("/summaries", { agent }));
  return (
    <Loaded from={summaries}>
      {(all) => {
        const rows = all
          .filter(({ cards }) => cards.length > 1)
          .sort((a, b) => b.statistics.calls - a.statistics.calls);
        return (
          rows.length > 0 && (
            <section className="stack">
              <h2>Across cards</h2>
              <Table rows={rows.slice(0, PAGE_SIZE)} columns={SUMMARIES} keyOf={({ agent, file }) => agent + file} />
              {rows.length > PAGE_SIZE && (
                <p className="muted">These have the most calls, of {count(rows.length)} in all.</p>
              )}
            </section>
          )
        );
      }}
    </Loaded>
  );
}

function Overview() {
  const { query } = useAddress();
  const { agent, after } = query;
  const cards = useApi<Card[]>(withQuery("/cards", { agent, after, limit: PAGE_SIZE + 1 }), REFRESH);
  const link = (name: string, id?: string) => (
    <a className="button" href={hrefOf(["learning"], { agent, after: id })}>
      {name}
    </a>
  );
  return (
    <>
      <Heading title="Learning" about="What calls have taught, with one card for each company and errand.">
        <AgentFilter />
      </Heading>
      <Approvals agent={agent} />
      <Loaded from={cards}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty title="No cards yet">A card is made once the agent has called a company.</Empty>
          ) : (
            <>
              <Table
                rows={rows.slice(0, PAGE_SIZE)}
                columns={CARDS}
                keyOf={({ id }) => id}
                linkOf={({ id }) => hrefOf(["learning", id])}
              />
              {(after || rows.length > PAGE_SIZE) && (
                <div className="row">
                  {after && link("First")}
                  {rows.length > PAGE_SIZE && link("Next", rows[PAGE_SIZE - 1]?.id)}
                </div>
              )}
            </>
          )
        }
      </Loaded>
      <Summaries agent={agent} />
    </>
  );
}

export const page: Page = {
  path: "learning",
  title: "Learning",
  rank: 60,
  View: ({ path: [id] }) => (id ? <CardPage key={id} id={id} /> : <Overview />),
};

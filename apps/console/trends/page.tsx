import { OUTCOMES, STAGE_NAMES, STAGES } from "#core";
import { HOUR_MS } from "#language";
import type { FiguresView, PeriodView } from "#runtime";
import { OUTCOME_TONES } from "../calls/table.tsx";
import {
  AgentFilter,
  Card,
  Chart,
  count,
  duration,
  Empty,
  Filter,
  Heading,
  inWords,
  Loaded,
  type Page,
  percent,
  Stats,
  useAddress,
  useApi,
  withQuery,
} from "../ui/index.ts";

const REFRESH_MS = 30_000;
/** Other than the last 24 hours. */
const DAYS = ["7", "30", "90"];

/** The start of the first of the periods that end with the present one, on this browser's clock. */
function rangeOf(days: number | undefined) {
  const now = new Date();
  if (days)
    return { since: new Date(now.setHours(0, 0, 0, 0) - (days - 1) * 24 * HOUR_MS).toISOString(), stepHours: 24 };
  return { since: new Date(now.setMinutes(0, 0, 0) - 23 * HOUR_MS).toISOString(), stepHours: 1 };
}

function labelsOf(periods: readonly PeriodView[]): string[] {
  const [first = 0, second = 0] = periods.map(({ startAt }) => Date.parse(startAt));
  const isHourly = second - first === HOUR_MS;
  const format = new Intl.DateTimeFormat(
    undefined,
    isHourly ? { hour: "numeric" } : { month: "short", day: "numeric" },
  );
  // A period is named by its middle, which a change of the clocks cannot move to another day.
  return periods.map(({ startAt }) => format.format(Date.parse(startAt) + (second - first) / 2));
}

function Charts({ whole, periods }: FiguresView) {
  const labels = labelsOf(periods);
  const each = (value: (period: PeriodView) => number | null) => periods.map(value);
  const shown = (ms: number | null) => (ms === null ? "None" : duration(ms));
  const charts = [
    {
      title: "Wait for a reply",
      kind: "lines",
      format: duration,
      series: [
        { name: "Median", tone: "agent", values: each(({ medianMs }) => medianMs) },
        { name: "95th percentile", tone: "warn", values: each(({ p95Ms }) => p95Ms) },
      ],
    },
    {
      title: "Completion rate",
      kind: "lines",
      format: percent,
      max: 1,
      series: [
        { name: "Completed", tone: "good", values: each(({ completed, calls }) => (calls ? completed / calls : null)) },
      ],
    },
    {
      title: "Where the mean wait goes",
      kind: "bars",
      format: duration,
      series: STAGES.filter((stage) => whole.stagesMs[stage]).map((stage) => ({
        name: inWords(STAGE_NAMES[stage]),
        tone: stage,
        values: each(({ stagesMs }) => stagesMs[stage] ?? null),
      })),
    },
    {
      title: "Calls by outcome",
      kind: "bars",
      format: count,
      series: OUTCOMES.filter((outcome) => whole.outcomes[outcome]).map((outcome) => ({
        name: inWords(outcome),
        tone: OUTCOME_TONES[outcome],
        values: each(({ outcomes }) => outcomes[outcome] ?? 0),
      })),
    },
  ] as const;
  return (
    <>
      <Stats
        figures={{
          Calls: count(whole.calls),
          Completed: percent(whole.completed / whole.calls),
          "Median wait": shown(whole.medianMs),
          "95th percentile": shown(whole.p95Ms),
        }}
      />
      <div className="columns">
        {charts.map((chart) => (
          <Card key={chart.title} title={chart.title}>
            <Chart labels={labels} {...chart} />
          </Card>
        ))}
      </div>
    </>
  );
}

function Trends() {
  const { days = "", agent } = useAddress().query;
  const range = rangeOf(DAYS.includes(days) ? Number(days) : undefined);
  const figures = useApi<FiguresView>(withQuery("/figures", { ...range, agent }), { everyMs: REFRESH_MS });
  return (
    <>
      <Heading
        title="Trends"
        about="The wait runs from the end of the far end's speech to the first word of the reply."
      >
        <AgentFilter />
        <Filter name="days" any="Last 24 hours" options={DAYS} label={(count) => `Last ${count} days`} />
      </Heading>
      <Loaded from={figures}>
        {(data) =>
          data.whole.calls > 0 ? (
            <Charts {...data} />
          ) : (
            <Empty title="No calls in this time">Simulated calls do not count.</Empty>
          )
        }
      </Loaded>
    </>
  );
}

export const page: Page = { path: "trends", title: "Trends", rank: 55, View: Trends };

import "./diagnoses.css";
import type { Diagnoses } from "#runtime";
import {
  count,
  Empty,
  Heading,
  Loaded,
  type Page,
  percent,
  Stats,
  useAddress,
  useApi,
  withQuery,
} from "../ui/index.ts";
import { Cause } from "./cause.tsx";

const LIMITS = ["100", "1000", "10000"];

function OfAgent({ found, isOnly }: { found: Diagnoses; isOnly: boolean }) {
  const { agent, calls, faultyCalls, causes, diagnoses } = found;
  const share = percent(faultyCalls / calls);
  return (
    <section className="stack" aria-label={agent}>
      {isOnly ? (
        <Stats figures={{ "Calls read": count(calls), "With a fault": share, Causes: count(causes) }} />
      ) : (
        <h2>
          {agent}{" "}
          <span className="muted">
            {count(calls)} read, {faultyCalls > 0 ? `${share} with a fault` : "no faults"}
          </span>
        </h2>
      )}
      {isOnly && diagnoses.length === 0 && <Empty title="No faults in these calls" />}
      {diagnoses.map((diagnosis) => (
        <Cause
          key={diagnosis.id}
          diagnosis={diagnosis}
          most={diagnoses[0]?.calls ?? 1}
          isOpen={isOnly && diagnoses.length === 1}
        />
      ))}
    </section>
  );
}

function View() {
  const { query, setQuery } = useAddress();
  const { limit = "1000" } = query;
  const resource = useApi<Diagnoses[]>(withQuery("/diagnoses", { limit }));
  return (
    <>
      <Heading title="Diagnoses" about="What goes wrong in calls, by cause. The most frequent comes first.">
        <select aria-label="Calls to read" value={limit} onChange={({ target }) => setQuery({ limit: target.value })}>
          {LIMITS.map((each) => (
            <option key={each} value={each}>
              Latest {count(Number(each))} calls
            </option>
          ))}
        </select>
      </Heading>
      <Loaded from={resource}>
        {(all) => {
          const called = all.filter(({ calls }) => calls > 0);
          if (called.length === 0) return <Empty title="No calls yet">A call is diagnosed once it has ended.</Empty>;
          return called.map((found) => <OfAgent key={found.agent} found={found} isOnly={called.length === 1} />);
        }}
      </Loaded>
    </>
  );
}

export const page: Page = { path: "diagnoses", title: "Diagnoses", rank: 70, View };

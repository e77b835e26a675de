import { useEffect, useEffectEvent, useState } from "react";
import { OUTCOMES } from "#core";
import type { CallView } from "#runtime";
import { CallPage } from "../call/call.tsx";
import { AgentFilter, Empty, Filter, Heading, hrefOf, inWords, type Page, Paged, useAddress } from "../ui/index.ts";
import { CallTable } from "./table.tsx";

const TYPING_MS = 200;

function Search() {
  const { query, setQuery } = useAddress();
  const [typed, setTyped] = useState(query.q ?? "");
  const search = useEffectEvent((q: string) => q !== (query.q ?? "") && setQuery({ q, after: undefined }));
  useEffect(() => setTyped(query.q ?? ""), [query.q]);
  useEffect(() => {
    const timer = setTimeout(() => search(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      type="search"
      className="grow"
      aria-label="Search calls"
      placeholder='Words said, "a phrase", a number or a call id'
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}

function Calls() {
  const { q, agent, outcome, direction, campaignId } = useAddress().query;
  const filters = { q: q?.trim(), agent, outcome, direction, campaignId };
  return (
    <>
      <Heading title="Calls" about={campaignId && <a href={hrefOf(["campaigns", campaignId])}>Of one campaign</a>} />
      <search className="row">
        <Search />
        <AgentFilter />
        <Filter name="outcome" any="Any outcome" options={OUTCOMES} label={inWords} />
        <Filter name="direction" any="Both directions" options={["inbound", "outbound"]} label={inWords} />
      </search>
      <Paged<CallView>
        path="/calls"
        filters={filters}
        empty={
          Object.values(filters).some(Boolean) ? (
            <Empty title="No call matches">
              <a href={hrefOf(["calls"])}>Show all calls</a>
            </Empty>
          ) : (
            <Empty title="No calls yet">
              <a href={hrefOf(["talk"])}>Talk to an agent</a> through your microphone, and the call will be here.
            </Empty>
          )
        }
      >
        {(calls) => <CallTable calls={calls} sought={filters.q} />}
      </Paged>
    </>
  );
}

export const page: Page = {
  path: "calls",
  title: "Calls",
  rank: 10,
  View: ({ path: [id] }) => (id ? <CallPage id={id} /> : <Calls />),
};

import type { CallView, CampaignView, TaskView } from "#runtime";
import { CallTable } from "../calls/table.tsx";
import { STATUS_TONES } from "../tasks/status.tsx";
import {
  Action,
  api,
  Badge,
  Card,
  type Column,
  count,
  Empty,
  Heading,
  hrefOf,
  inWords,
  Loaded,
  moment,
  type Page,
  Paged,
  Problem,
  percent,
  Shares,
  Stats,
  save,
  Table,
  urlWithPass,
  useApi,
} from "../ui/index.ts";

const REFRESH_MS = 2000;
const TONES = { running: "caller", paused: "warn", finished: "good", canceled: "plain" } as const;

const statusOf = ({ status }: CampaignView) => <Badge tone={TONES[status]}>{inWords(status)}</Badge>;
const partsOf = ({ counts }: CampaignView) =>
  Object.entries(STATUS_TONES).map(([status, tone]) => ({
    name: inWords(status),
    tone,
    value: counts[status as TaskView["status"]] ?? 0,
  }));

const COLUMNS: Column<CampaignView>[] = [
  { name: "Campaign", kind: "text", cell: ({ name, goal }) => name ?? goal },
  { name: "Agent", isMinor: true, cell: ({ agent }) => agent },
  { name: "Made", isMinor: true, cell: ({ createdAt }) => moment(createdAt) },
  { name: "Progress", isMinor: true, cell: (campaign) => <Shares parts={partsOf(campaign)} /> },
  { name: "Settled", kind: "number", cell: ({ settled, total }) => `${count(settled)} of ${count(total)}` },
  { name: "Status", cell: statusOf },
];

function Campaign({ campaign, reload }: { campaign: CampaignView; reload(): void }) {
  const { id, status, counts, total, settled } = campaign;
  const act = (action: string) => () => api(`/campaigns/${id}/${action}`, { method: "POST" }).then(reload);
  const download = async () => save(await urlWithPass(`/campaigns/${id}/results`), `campaign-${id}.csv`);
  return (
    <>
      <Heading
        title={campaign.name ?? "Campaign"}
        about={
          <>
            {statusOf(campaign)}
            <span>{campaign.agent}</span>
            <span>{moment(campaign.createdAt)}</span>
            {campaign.nextCallAt && <span>Next call: {moment(campaign.nextCallAt)}</span>}
          </>
        }
      >
        <Action run={download}>Save results</Action>
        {status === "running" && <Action run={act("pause")}>Pause</Action>}
        {status === "paused" && <Action run={act("resume")}>Resume</Action>}
        {(status === "running" || status === "paused") && (
          <Action look="danger" confirm="Place no more of this campaign's calls, for good?" run={act("cancel")}>
            Cancel
          </Action>
        )}
      </Heading>
      <Problem error={campaign.reason} />
      <Stats
        figures={{
          Numbers: count(total),
          Settled: percent(settled / Math.max(1, total)),
          Done: count(counts.done ?? 0),
          "Calling now": count(counts.calling ?? 0),
        }}
      />
      <Card title={campaign.goal}>
        <Shares parts={partsOf(campaign)} format={count} />
      </Card>
      <Paged<CallView> path="/calls" filters={{ campaignId: id }} empty={<Empty title="Nobody has answered yet" />}>
        {(calls) => <CallTable calls={calls} />}
      </Paged>
    </>
  );
}

function CampaignPage({ id }: { id: string }) {
  const campaign = useApi<CampaignView>(`/campaigns/${encodeURIComponent(id)}`, { everyMs: REFRESH_MS });
  return <Loaded from={campaign}>{(data) => <Campaign campaign={data} reload={campaign.reload} />}</Loaded>;
}

function Campaigns() {
  return (
    <>
      <Heading title="Campaigns" />
      <Paged<CampaignView>
        path="/campaigns"
        empty={
          <Empty title="No campaigns yet">
            Start one with <code>sealine campaign AGENT LIST.csv</code>, and follow it here.
          </Empty>
        }
      >
        {(rows) => (
          <Table rows={rows} columns={COLUMNS} keyOf={({ id }) => id} linkOf={({ id }) => hrefOf(["campaigns", id])} />
        )}
      </Paged>
    </>
  );
}

export const page: Page = {
  path: "campaigns",
  title: "Campaigns",
  rank: 50,
  View: ({ path: [id] }) => (id ? <CampaignPage id={id} /> : <Campaigns />),
};

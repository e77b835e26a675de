import type { ReactNode } from "react";
import type { CardLine, CorrectionInput } from "#runtime";
import { Action, api, Badge, count, hrefOf, moment, type Tone } from "../ui/index.ts";

/** A quote's time is that of its end, and a listener wants to hear it from its start. */
const MS_PER_WORD = 400;

/** A card's errand and name are its heading instead. */
export const TITLES: Partial<Record<CardLine["section"], string>> = {
  form: "Instead of calling",
  route: "The way through the menus",
  asks: "They ask for",
  price: "Usual price",
  offers: "Offers",
  steps: "Steps",
  rules: "Rules",
  links: "Links",
  numbers: "Other numbers",
  notes: "Notes",
};

const STATES: Record<CardLine["state"], [Tone, string] | undefined> = {
  holds: undefined,
  waiting: ["warn", "Waits for approval"],
  outdated: ["plain", "Outdated"],
  overruled: ["plain", "Struck out"],
};

export const callsIn = (calls: number) => `${count(calls)} ${calls === 1 ? "call" : "calls"}`;

export function correct(cardId: string, body: CorrectionInput): Promise<void> {
  return api(`/cards/${encodeURIComponent(cardId)}/corrections`, { body });
}

/** Each quotation once, with a link to every call that it was heard in. */
function Quotes({ evidence }: Pick<CardLine, "evidence">) {
  return [...new Set(evidence.map(({ quote }) => quote))].map((words) => (
    <p key={words} className="quote row">
      {words && <q>{words}</q>}
      {evidence
        .filter(({ quote }) => quote === words)
        .map(({ callId, atMs, startedAt }) => (
          <a
            key={callId + atMs}
            href={hrefOf(["calls", callId], { at: Math.max(0, atMs - words.split(" ").length * MS_PER_WORD) })}
          >
            {moment(startedAt)}
          </a>
        ))}
    </p>
  ));
}

interface LineProps {
  line: CardLine;
  cardId: string;
  onChange(): void;
  /** Names the card, for a line that is shown away from it. */
  source?: ReactNode;
}

/** One statement of a card, with the words that it rests on and those that speak against it. */
export function Line({ line, cardId, onChange, source }: LineProps) {
  const { id, text, state, by, calls, evidence, against } = line;
  const [tone, standing] = STATES[state] ?? [];
  const isLive = state === "holds" || state === "waiting";
  const change = (body: CorrectionInput) => () => correct(cardId, body).then(onChange);
  return (
    <li data-state={state}>
      <div className="row">
        <span className="statement">{source ? `${TITLES[line.section]}: ${text}` : text}</span>
        {standing && !source && <Badge tone={tone}>{standing}</Badge>}
        {by === "owner" && <Badge tone="agent">Yours</Badge>}
        {against && isLive && <Badge tone="bad">Contradicted</Badge>}
        <span className="row buttons">
          {state === "waiting" && (
            <Action look="primary" run={change({ approve: [id] })}>
              Approve
            </Action>
          )}
          {state === "waiting" && <Action run={change({ remove: [id] })}>Reject</Action>}
          {state === "holds" && (
            <Action
              look="quiet"
              confirm={`Strike out "${text}"? Later calls will not bring it back.`}
              run={change({ remove: [id] })}
            >
              Strike out
            </Action>
          )}
        </span>
      </div>
      {source}
      {calls > 0 && (
        <details open={state === "waiting" || (isLive && against !== undefined)}>
          <summary className="muted">Seen in {callsIn(calls)}</summary>
          <Quotes evidence={evidence} />
          {against && (
            <div className="against" data-tone="bad">
              <p className="muted">{callsIn(against.calls)} showed otherwise</p>
              <Quotes evidence={against.evidence} />
            </div>
          )}
        </details>
      )}
    </li>
  );
}

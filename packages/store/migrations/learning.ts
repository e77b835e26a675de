export const LEARNING = `
  create table learning (revision double precision not null);
  insert into learning values (0);

  create table debriefs (
    call_id text primary key references calls (id) on delete cascade, agent text not null, started_at text not null,
    stage text not null, due_ms double precision, tries integer not null, person text, card_id text, debrief text
  );
  create index debriefs_due on debriefs (agent, stage, due_ms) where due_ms is not null;
  create index debriefs_by_person on debriefs (agent, person, started_at) where person is not null;
  create index debriefs_by_card on debriefs (card_id, started_at, call_id) where card_id is not null;

  create table cards (
    id text primary key, agent text not null, company text, name text, tally text, corrections text,
    listed integer not null, behind integer not null, folded double precision not null, revision double precision not null
  );
  create index cards_by_company on cards (agent, company);
  create index cards_by_revision on cards (agent, listed, revision);
  create index cards_behind on cards (agent, behind);

  create table lessons (
    card_id text not null references cards (id), revision double precision not null,
    call_id text not null references calls (id) on delete cascade, lesson text not null,
    primary key (card_id, revision)
  );
  create index lessons_by_call on lessons (call_id);

  create table card_folders (agent text primary key, folder text not null)
`;

export interface LearningTables {
  /** One row: a count of changes. It is also the lock under which cards change. */
  learning: { revision: number };
  /** One for each real call that has ended: first the job of looking back on it, and then what that found. */
  debriefs: {
    call_id: string;
    agent: string;
    started_at: string;
    /** Who is to read the call next. */
    stage: "code" | "model" | "done";
    /** When a server may take the job. Null once it is done. */
    due_ms: number | null;
    tries: number;
    /** Whom a tool verified the caller to be. */
    person: string | null;
    card_id: string | null;
    /** JSON. */
    debrief: string | null;
  };
  cards: {
    id: string;
    agent: string;
    /** Null for the people on campaigns' lists. */
    company: string | null;
    /** Its file's name. Null once nothing is left of the card, so that every server removes its copy. */
    name: string | null;
    /** JSON: the sum of its lessons up to the revision `folded`. */
    tally: string | null;
    /** JSON: what its owner has added, struck out and approved. */
    corrections: string | null;
    /** Its calls are only counted, and it has no file, until the number shows itself to be a business's. */
    listed: 0 | 1;
    /** Whether its tally lacks lessons. */
    behind: 0 | 1;
    folded: number;
    revision: number;
  };
  /** What each call adds to its card, as JSON. A row never changes. */
  lessons: { card_id: string; revision: number; call_id: string; lesson: string };
  /** Where each agent's cards were last written, for a command that is given no agent. */
  card_folders: { agent: string; folder: string };
}

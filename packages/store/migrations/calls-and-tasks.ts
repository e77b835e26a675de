export const CALLS_AND_TASKS = `
  create table calls (
    id text primary key, agent text not null, from_number text not null, to_number text not null,
    party text not null, direction text not null, started_at text not null, duration_ms double precision, outcome text,
    server_id text, task_id text, campaign_id text, recorded integer not null, stop integer not null default 0,
    delay_ms double precision, words text not null default ''
  );
  create index calls_by_start on calls (started_at, id);
  create index calls_live on calls (started_at, id) where outcome is null;
  create index calls_by_party on calls (party, started_at);
  create index calls_by_task on calls (task_id) where task_id is not null;
  create index calls_recorded on calls (started_at, id) where recorded = 1;

  create table transcripts (call_id text primary key references calls (id) on delete cascade, said text not null);

  create table audio (
    call_id text not null references calls (id) on delete cascade, chunk integer not null,
    peaks bytea not null, mulaw bytea not null, primary key (call_id, chunk)
  );

  create table figures (
    hour_ms double precision not null, agent text not null, tally text not null, primary key (hour_ms, agent)
  );

  create table events (
    call_id text not null references calls (id) on delete cascade, sequence integer not null,
    tool text, event text not null, primary key (call_id, sequence)
  );
  create index events_by_tool on events (tool) where tool is not null;

  create table outbox (
    id text primary key, subject_id text not null, result text not null, created_ms double precision not null,
    due_ms double precision, tries integer not null, error text
  );
  create index outbox_by_subject on outbox (subject_id);
  create index outbox_due on outbox (due_ms) where due_ms is not null;

  create table servers (
    id text primary key, url text not null, public_key text not null, dials text not null, answers text not null,
    room integer not null, seen_ms double precision not null
  );

  create table pace (next_ms double precision not null);
  insert into pace values (0);

  create table campaigns (
    id text primary key, agent text not null, status text not null, reason text, brief text not null,
    counts text not null, refusals integer not null, created_ms double precision not null,
    active_ms double precision not null, idempotency_key text unique, fingerprint text
  );
  create index campaigns_by_status on campaigns (status);

  create table tasks (
    id text primary key, campaign_id text, line integer, agent text not null, to_number text not null,
    status text not null, due_ms double precision, brief text not null, progress text, secrets text, public_key text,
    ring_back_until_ms double precision, created_ms double precision not null, idempotency_key text, fingerprint text
  );
  create index tasks_by_campaign on tasks (campaign_id, id);
  create index tasks_due on tasks (campaign_id, due_ms desc, id) where due_ms is not null;
  create index tasks_by_number on tasks (to_number);
  create unique index tasks_by_key on tasks (idempotency_key) where idempotency_key is not null;

  create table attempts (
    id text primary key, task_id text not null references tasks (id), campaign_id text, server_id text not null,
    from_number text not null, to_number text not null, inbound integer not null, started_ms double precision not null,
    carrier_id text, call_id text, hang_up integer not null, check_ms double precision, ending text
  );
  create index attempts_by_task on attempts (task_id);
  create index attempts_by_carrier_id on attempts (carrier_id);
  create index attempts_open on attempts (check_ms) where check_ms is not null;
  create unique index attempts_one_open on attempts (task_id) where check_ms is not null;

  create table questions (
    id text primary key, task_id text not null references tasks (id), question text not null,
    public_key text not null, answer text
  );

  create table do_not_call (number text primary key, reason text not null, added_ms double precision not null)
`;

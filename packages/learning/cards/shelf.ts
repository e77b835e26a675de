import { createHash, randomBytes } from "node:crypto";
import { setImmediate as breathe } from "node:timers/promises";
import type { Likeness } from "#core";
import { plainWords } from "#language";
import { type Db, lockLearning, type Tables } from "#store";
import { CAMPAIGNS, cardOf, type FullCard } from "./card.ts";
import { type Change, type Corrections, corrected, UNCORRECTED } from "./corrections.ts";
import { sameErrand, type Topic, topicOf } from "./errands.ts";
import { inTurn } from "./in-turn.ts";
import type { Lesson } from "./lesson.ts";
import { addLesson, emptyTally, type Tally } from "./tally.ts";

/** SQLite works on the thread that carries calls' audio, so long work is done this many rows at a time. */
const PAGE = 200;

type Row = Tables["cards"];

/** Where a card's file is. */
export interface Place {
  agent: string;
  company: string | null;
  name: string;
}

export function cardIdOf({ agent, company, name }: Place): string {
  return createHash("sha256")
    .update(JSON.stringify([agent, company ?? CAMPAIGNS, name]))
    .digest("hex")
    .slice(0, 16);
}

const tallyOf = ({ tally }: Row): Tally => (tally ? JSON.parse(tally) : emptyTally());
const correctionsOf = ({ corrections }: Pick<Row, "corrections">): Corrections =>
  corrections ? JSON.parse(corrections) : UNCORRECTED;

function cardsAt(db: Db, { agent, company }: Omit<Place, "name">) {
  const cards = db.selectFrom("cards").where("agent", "=", agent).where("name", "is not", null);
  return cards.where("company", company === null ? "is" : "=", company);
}

/** The company's card for this errand. `seen` tells later whether another server has made one since. */
export async function findCard(db: Db, where: Omit<Place, "name">, topic: Topic, likeness: Likeness) {
  const rows = await cardsAt(db, where)
    .select(["id", "name", "corrections"])
    .select((card) =>
      card
        .selectFrom("lessons")
        .select("lesson")
        .whereRef("card_id", "=", "cards.id")
        .orderBy("lessons.revision")
        .limit(1)
        .as("first"),
    )
    .orderBy("id")
    .execute();
  const known = rows.flatMap((row) => {
    const titles = correctionsOf(row).added.flatMap(({ section, text }) => (section === "errand" ? topicOf(text) : []));
    const first: Topic | undefined = row.first ? JSON.parse(row.first).call?.topic : undefined;
    const topics = [...titles, first ?? topicOf(row.name?.replace(/-[\da-f]{6}$/, "") ?? "")];
    return topics.map((topic) => ({ id: row.id, topic }));
  });
  return { id: (await sameErrand(topic, known, likeness))?.id, seen: rows.length };
}

export async function countCards(db: Db, where: Omit<Place, "name">): Promise<number> {
  return (await cardsAt(db, where).select("id").execute()).length;
}

async function insertCard(db: Db, place: Place, revision: number): Promise<string> {
  const row = { ...place, id: cardIdOf(place), listed: 0 as const, behind: 0 as const, folded: 0, revision };
  await db
    .insertInto("cards")
    .values(row)
    .onConflict((conflict) => conflict.column("id").doUpdateSet({ company: place.company, name: place.name }))
    .execute();
  return row.id;
}

/** Under the lock. */
export function newCard(db: Db, where: Omit<Place, "name">, title: string, revision: number): Promise<string> {
  const name = `${plainWords(title)
    .replace(/[^a-z]+/g, "-")
    .slice(0, 60)}-${randomBytes(3).toString("hex")}`;
  return insertCard(db, { ...where, name }, revision);
}

/** Under the lock. */
export async function fileLesson(
  db: Db,
  cardId: string,
  lesson: Lesson,
  revision: number,
  isListed: boolean,
): Promise<void> {
  await db
    .insertInto("lessons")
    .values({ card_id: cardId, revision, call_id: lesson.callId, lesson: JSON.stringify(lesson) })
    .execute();
  await db
    .updateTable("cards")
    .set({ behind: 1, revision, ...(isListed && { listed: 1 }) })
    .where("id", "=", cardId)
    .execute();
}

/** Makes the card if there is none in that place. */
export function correctCard(db: Db, place: Place, change: Change): Promise<void> {
  return db.transaction().execute(async (db) => {
    const revision = await lockLearning(db);
    const id = await insertCard(db, place, revision);
    const row = await db.selectFrom("cards").select("corrections").where("id", "=", id).executeTakeFirstOrThrow();
    const corrections = JSON.stringify(corrected(correctionsOf(row), change));
    await db.updateTable("cards").set({ corrections, listed: 1, revision }).where("id", "=", id).execute();
  });
}

/** Adds a page of lessons to a card's tally. A new call and a count from nothing, after a deletion, are the same work. */
function distil(db: Db, id: string): Promise<void> {
  return db.transaction().execute(async (db) => {
    const revision = await lockLearning(db);
    const row = await db.selectFrom("cards").selectAll().where("id", "=", id).executeTakeFirstOrThrow();
    const later = db
      .selectFrom("lessons")
      .select(["revision", "lesson"])
      .where("card_id", "=", id)
      .where("revision", ">", row.folded);
    const lessons = await later.orderBy("revision").limit(PAGE).execute();
    const tally = tallyOf(row);
    for (const { lesson } of lessons) addLesson(tally, JSON.parse(lesson));
    const folded = lessons.at(-1)?.revision ?? row.folded;
    const { added, struck } = correctionsOf(row);
    const isGone = folded === 0 && added.length + struck.length === 0;
    const content = isGone
      ? { company: null, name: null, tally: null, corrections: null }
      : { tally: JSON.stringify(tally) };
    const behind = lessons.length === PAGE ? 1 : 0;
    await db
      .updateTable("cards")
      .set({ ...content, folded, behind, revision })
      .where("id", "=", id)
      .execute();
  });
}

/** One agent's cards, as the database has them. A refresh reads only those that have changed. */
export class Shelf {
  /** A card that changes is replaced, and never altered. */
  readonly cards = new Map<string, FullCard>();
  /** The ids of cards of which nothing is left. */
  readonly gone = new Set<string>();
  /** The ids of cards that came from a file, and that no call here has taught. */
  readonly untaught = new Set<string>();
  readonly #inTurn = inTurn();
  #revision = 0;

  constructor(
    private readonly db: Db,
    readonly agent: string,
  ) {}

  refresh(): Promise<void> {
    return this.#inTurn(() => this.#catchUp());
  }

  async #catchUp(): Promise<void> {
    const own = this.db.selectFrom("cards").where("agent", "=", this.agent);
    const behind = own.select("id").where("behind", "=", 1).limit(1);
    for (let card = await behind.executeTakeFirst(); card; card = await behind.executeTakeFirst()) {
      await distil(this.db, card.id);
      await breathe();
    }
    const listed = own.selectAll().where("listed", "=", 1).where("behind", "=", 0).orderBy("revision").limit(PAGE);
    for (;;) {
      const rows = await listed.where("revision", ">", this.#revision).execute();
      for (const row of rows) this.#take(row);
      if (rows.length < PAGE) return;
      await breathe();
    }
  }

  #take(row: Row): void {
    const { id, name } = row;
    this.#revision = row.revision;
    this.untaught[name && !row.tally ? "add" : "delete"](id);
    this.gone[name ? "delete" : "add"](id);
    if (name) this.cards.set(id, cardOf({ ...row, name }, tallyOf(row), correctionsOf(row)));
    else this.cards.delete(id);
  }
}

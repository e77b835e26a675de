import { type Proposal, tokensIn } from "#core";
import { ClauseSplitter } from "#language";
import { OutputParser, type Piece } from "./grammar.ts";

/** A thought is logged in pieces of about this size. At most one is lost when it is cut. */
const THOUGHT_PIECE_TOKENS = 10;

/** Turns one response into proposals: clauses to speak, and pieces of thought. */
export class Output {
  /** Everything that the model wrote. */
  written = "";
  spoke = false;
  thoughtTokens = 0;
  /** Thought in our own tags since the last words. A provider's reasoning cannot be resumed, so it does not count. */
  silentThought = "";
  readonly #parser: OutputParser;
  readonly #splitter = new ClauseSplitter();
  #thought = "";
  #reasoning = false;

  /** One that `opensEarly` gives up its first words before their clause is complete. */
  constructor(
    startsInThought: boolean,
    private readonly opensEarly = false,
  ) {
    this.#parser = new OutputParser(startsInThought);
  }

  text(text: string): Proposal[] {
    this.written += text;
    const proposals = [...this.#endReasoning(), ...this.#parser.push(text).flatMap((piece) => this.#take(piece))];
    const opening = this.opensEarly && !this.spoke && this.#splitter.opening();
    return opening ? [...proposals, ...this.#speak([opening.text], { runsOn: opening.runsOn })] : proposals;
  }

  reasoning(text: string): Proposal[] {
    this.written += text;
    this.#reasoning = true;
    return this.#think(text);
  }

  end(): Proposal[] {
    const last = this.#parser.end().flatMap((piece) => this.#take(piece));
    return [...this.#endReasoning(), ...last, ...this.#speak(this.#splitter.flush())];
  }

  /** The stream is being broken off. The thought so far is kept, and half a clause is not. */
  cut(): Proposal[] {
    return this.#thought ? [this.#release(false)] : [];
  }

  #take(piece: Piece): Proposal[] {
    switch (piece.type) {
      case "speech":
        return this.#speak(this.#splitter.push(piece.text));
      case "thought":
        this.silentThought += piece.text;
        return this.#think(piece.text);
      // Words before a thought are said while it goes on.
      case "thought_start":
        return this.#speak(this.#splitter.flush());
      case "thought_end":
        return [this.#release(true)];
      case "wait":
        return [{ type: "wait" }];
    }
  }

  #speak(clauses: string[], manner?: { runsOn: string }): Proposal[] {
    if (clauses.length > 0) {
      this.spoke = true;
      this.silentThought = "";
    }
    return clauses.map((text) => ({ type: "speech", text, ...manner }));
  }

  #think(text: string): Proposal[] {
    this.#thought += text;
    return tokensIn(this.#thought) >= THOUGHT_PIECE_TOKENS ? [this.#release(false)] : [];
  }

  #release(done: boolean): Proposal {
    const text = this.#thought;
    this.#thought = "";
    this.thoughtTokens += tokensIn(text);
    return { type: "thought", text, done };
  }

  #endReasoning(): Proposal[] {
    const wasReasoning = this.#reasoning;
    this.#reasoning = false;
    return wasReasoning ? [this.#release(true)] : [];
  }
}

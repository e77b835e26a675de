import type { CallEvent, ChatMessage, ChatModel } from "#core";

const RULES = `You play a person who is on the phone with a business. Each message holds what you have just heard. Reply with only your next words, as you would speak them: one or two short sentences, with no markup and no stage directions.
Give details only when you are asked for them. If you are asked for something that you have not been told, make up a plausible answer, and keep to it.
To press keys instead of speaking, write <press>123</press>. When your goal is met or cannot be, say goodbye and add <hangup/>.

Your goal:`;

/** What a caller does next. */
export interface Move {
  say?: string;
  press?: string;
  hangUp: boolean;
}

/** A caller who is played by a language model. It is told the agent's words as far as they were played. */
export class GoalCaller {
  readonly #messages: ChatMessage[];
  #read = 0;

  constructor(
    goal: string,
    private readonly model: ChatModel,
    private readonly log: readonly CallEvent[],
  ) {
    this.#messages = [{ role: "system", text: `${RULES} ${goal}` }];
  }

  /** Tells it of a line that the script had it say. */
  said(text: string): void {
    this.#listen();
    this.#messages.push({ role: "assistant", text, toolCalls: [] });
  }

  async next(): Promise<Move> {
    this.#listen();
    let text = "";
    const request = { messages: [...this.#messages], tools: [] };
    for await (const delta of this.model.stream(request, new AbortController().signal))
      if (delta.type === "text") text += delta.text;
    text = text.replace(/<(think|thought)>.*?<\/\1>/gs, "").trim();
    this.#messages.push({ role: "assistant", text, toolCalls: [] });
    const press = /<press>([^<]*)<\/press>/i.exec(text)?.[1]?.replace(/[^\d*#]/g, "");
    const say = text.replace(/<press>[^<]*|<[^<>]*>/gi, "").trim();
    const hangUp = /<hang_?up ?\/?>/i.test(text);
    if (!say && !press && !hangUp) throw new Error("it gave no words.");
    return { say: say || undefined, press: press || undefined, hangUp };
  }

  #listen(): void {
    const fresh = this.log.slice(this.#read);
    this.#read = this.log.length;
    const heard = fresh.flatMap((event) => (event.type === "utterance_end" && event.heard) || []).join(" ");
    this.#messages.push({ role: "user", text: heard || "(silence)" });
  }
}

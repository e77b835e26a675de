import { z } from "zod";
import { type Clock, causeOf } from "#core";
import { APOLOGY } from "../parts.ts";

const API_LIMIT_MS = 5000;
const CALL_HAS_ENDED = "90018";

/** Telnyx returns this with each later webhook of the call, so that any server can act on it, even if ours has died. */
const callState = z.discriminatedUnion("step", [
  z.object({ step: z.enum(["streaming", "unserved"]), fallback: z.string().optional() }),
  z.object({ step: z.enum(["released", "apology"]) }),
  /** On the leg that rings the fallback. */
  z.object({ step: z.literal("fallback"), caller: z.string() }),
]);

type CallState = z.infer<typeof callState>;

const encode = (state: CallState) => Buffer.from(JSON.stringify(state)).toString("base64");

export function stateOf(clientState: string | null | undefined): CallState | undefined {
  try {
    return callState.parse(JSON.parse(Buffer.from(clientState ?? "", "base64").toString()));
  } catch {
    return undefined;
  }
}

const failure = z.object({ errors: z.array(z.object({ code: z.coerce.string(), title: z.string() })) });

/** Telnyx's call control. None of these throws: a failure goes to `onError`. */
export class Commands {
  constructor(
    private readonly parts: {
      apiKey: string;
      apiUrl?: string;
      clock: Clock;
      onError(message: string, carrierId: string): void;
    },
  ) {}

  reject(id: string, cause: "CALL_REJECTED" | "USER_BUSY"): Promise<boolean> {
    return this.#send(id, "reject", { cause });
  }

  answer(id: string, fallback: string | undefined, streamUrl?: string): Promise<boolean> {
    if (!streamUrl) return this.#send(id, "answer", { client_state: encode({ step: "unserved", fallback }) });
    return this.#send(id, "answer", {
      client_state: encode({ step: "streaming", fallback }),
      stream_url: streamUrl,
      stream_track: "inbound_track",
      stream_codec: "PCMU",
      stream_bidirectional_mode: "rtp",
      stream_bidirectional_codec: "PCMU",
      stream_bidirectional_target_legs: "self",
    });
  }

  hangUp(id: string): Promise<boolean> {
    return this.#send(id, "hangup", { client_state: encode({ step: "released" }) });
  }

  /** Telnyx leaves a call up and silent when its stream ends, so the caller has to be sent on. */
  async fallBack(id: string, fallback: string | undefined): Promise<void> {
    const states = {
      client_state: encode({ step: "released" }),
      target_leg_client_state: encode({ step: "fallback", caller: id }),
    };
    if (!fallback || !(await this.#send(id, "transfer", { to: fallback, ...states }))) await this.apologise(id);
  }

  async apologise(id: string): Promise<void> {
    const speech = { payload: APOLOGY, voice: "female", language: "en-US", client_state: encode({ step: "apology" }) };
    if (!(await this.#send(id, "speak", speech))) await this.hangUp(id);
  }

  /** True if the command was taken, or the call has ended. Telnyx ignores a `command_id` that the call has seen. */
  async #send(id: string, action: string, fields: object): Promise<boolean> {
    const { apiKey, apiUrl = "https://api.telnyx.com", clock, onError } = this.parts;
    const post = async () => {
      const response = await fetch(`${apiUrl}/v2/calls/${encodeURIComponent(id)}/actions/${action}`, {
        method: "POST",
        headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
        body: JSON.stringify({ command_id: `sealine-${action}`, ...fields }),
        signal: AbortSignal.timeout(API_LIMIT_MS),
      });
      const [error] = failure.safeParse(await response.json().catch(() => undefined)).data?.errors ?? [];
      if (response.ok || error?.code === CALL_HAS_ENDED) return;
      throw new Error(`${response.status} ${error?.title ?? response.statusText}`);
    };
    try {
      await clock.job(post());
      return true;
    } catch (error) {
      onError(`Telnyx did not take "${action}": ${causeOf(error)}`, id);
      return false;
    }
  }
}

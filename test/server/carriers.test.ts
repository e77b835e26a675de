// The real service, set up by its variables, with the real models.
import { expect, onTestFinished, test } from "vitest";
import { serve } from "#runtime";
import { folderWith, markdown } from "../support/folders.ts";
import { asteriskStandIn } from "../telephony/asterisk-stand-in.ts";
import { FALLBACK, OURS, soon } from "../telephony/desk.ts";
import { telnyxStandIn } from "../telephony/telnyx-stand-in.ts";

test("one server greets callers from Telnyx and Asterisk, and puts them through when they press 0", async () => {
  const [telnyx, asterisk] = [await telnyxStandIn(), await asteriskStandIn()];
  const heard = [];
  const service = await serve({
    agents: [
      folderWith({ "agent.md": markdown(`name: Shop\ngreeting: Hello.\nnumbers: ${OURS}\nfallback: ${FALLBACK}`) }),
    ],
    host: "127.0.0.1",
    port: 0,
    dataDir: folderWith(),
    onEvent: (event) => event.type === "utterance_end" && heard.push(event.heard),
    env: {
      SEALINE_PUBLIC_URL: `${telnyx.settings.publicUrl}/telnyx/voice`,
      TELNYX_PUBLIC_KEY: telnyx.settings.publicKey,
      TELNYX_API_KEY: telnyx.settings.apiKey,
      TELNYX_API_URL: telnyx.settings.apiUrl,
      AUDIOSOCKET_PORT: String(asterisk.settings.port),
      AUDIOSOCKET_SECRET: asterisk.settings.secret,
    },
  });
  onTestFinished(() => service.close());
  const callers = [await telnyx.dial(service.url), await asterisk.dial(service.url)];
  await soon(() => heard).toEqual(["Hello.", "Hello."]);
  for (const caller of callers) for (const key of "0#") caller.press(key);
  for (const caller of callers) {
    expect(await caller.ended).toEqual({ verb: "Dial", text: FALLBACK });
    expect([caller.audibleAtMs.length > 25, caller.violations]).toEqual([true, []]);
  }
  expect(heard.slice(2)).toEqual(callers.map(() => "One moment while I put you through."));
});

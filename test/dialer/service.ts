import { onTestFinished } from "vitest";
import { SimulatedCarrier } from "#simulator";
import { folderWith, markdown } from "../support/folders.ts";
import { OURS } from "./world.ts";

export const FALLBACK = "+14155550199";

export function agentFolder() {
  const settings = `name: Ada\ngreeting: Hello.\nnumbers: ${OURS}\nfallback: ${FALLBACK}\ndial: { hours: 00:00-24:00 }`;
  return folderWith({ "agent.md": markdown(settings) });
}

/** The simulated Twilio, and the variables that point a server at it. */
export async function twilio(clock, options) {
  const carrier = await SimulatedCarrier.start(clock, options);
  onTestFinished(() => carrier.close());
  const { accountSid, authToken, apiUrl, publicUrl } = carrier.settings;
  const env = {
    TWILIO_ACCOUNT_SID: accountSid,
    TWILIO_AUTH_TOKEN: authToken,
    TWILIO_API_URL: apiUrl,
    SEALINE_PUBLIC_URL: publicUrl,
  };
  return { carrier, env };
}

/** A callee who listens in silence for this long, counted from when they are put through. */
export function hangsUpAfter(durationMs, isKept = () => false) {
  let heardMs = 0;
  const listen = (farEnd) => {
    if (farEnd.link) heardMs += 20;
    if (heardMs >= durationMs && !isKept()) farEnd.hangUp();
  };
  return { afterMs: 100, answer: (farEnd) => void farEnd.on("audio", () => listen(farEnd)) };
}

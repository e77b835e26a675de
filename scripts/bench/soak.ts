import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { EmbeddedSpeech, modelsDirOf } from "#runtime";
import { Soak } from "./soak/soak.ts";

const LOOKS = { long: 6, short: 8 };

const { minutes, calls, json } = new Command("npm run bench:soak --")
  .description(
    "Pushes one long call and then many short ones through a server, and shows what it holds. It needs Linux.",
  )
  .option("--minutes <n>", "the length of the long call", Number, 60)
  .option("--calls <n>", "how many short calls follow", Number, 2000)
  .option("--json", "print JSON")
  .showHelpAfterError()
  .parse()
  .opts<{ minutes: number; calls: number; json?: boolean }>();

const scratch = await mkdtemp(join(tmpdir(), "sealine-soak-"));
const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
const soak = await Soak.start(scratch, speech);
const looks: Record<string, object> = {};

async function look(when: string): Promise<void> {
  looks[when] = await soak.look();
  console.error(`${when}: ${JSON.stringify(looks[when])}`);
}

await look("ready");
await soak.longCall(LOOKS.long, (minutes * 60_000) / LOOKS.long, (doneMs) =>
  look(`minute ${(doneMs / 60_000).toFixed(1)}`),
);
await look("hung up");
for (let done = 0; done < calls; ) {
  const count = Math.min(calls - done, Math.ceil(calls / LOOKS.short));
  await soak.shortCalls(count);
  done += count;
  await look(`${done} calls`);
}
await soak.close();
await speech.close();
await rm(scratch, { recursive: true });

if (json) console.log(JSON.stringify({ looks, ...soak.seen }));
else {
  console.table(looks);
  console.log(`${soak.seen.ended} calls ended, with ${soak.seen.replies} replies and ${soak.seen.faults} faults.`);
}

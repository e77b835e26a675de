import type { Agent } from "#agent";
import { realClock, VirtualClock } from "#core";
import { isEnglish } from "#language";
import { judge, scenarioSchema, stubbedTools } from "#simulator";
import { callerVoiceOf } from "../caller-lines.ts";
import { evidenceOf, faultsOf } from "../evidence.ts";
import { checkCauses } from "../review/causes.ts";
import { say } from "../say.ts";
import { checkToolNames } from "../simulate.ts";
import { accountOf, joined } from "./account.ts";
import { rowsOf } from "./changes.ts";
import type { Bench } from "./options.ts";
import { playFarSide } from "./play.ts";
import { loadRecording } from "./recording.ts";
import { rehearsalHost } from "./rehearsal.ts";
import type { ReplayResult, Version } from "./result.ts";
import { sidecarOf } from "./sources.ts";
import { judgeTask } from "./task.ts";
import type { TimedTurn } from "./timing.ts";

const ONE_SIDED =
  'A recording has one side only, or both on one channel, and all of it was played as the far side. For both voices, add "--far-side second" if the agent speaks first, or else "--far-side first".';
const GUESSED =
  'The two sides of a mono recording were told apart by their voices. If a line went to the wrong side, give the far side\'s times under "farSide" in a YAML file of the same name.';

function timingOf(turns: readonly TimedTurn[] | undefined, realTime = false): Version {
  return {
    cutIns: turns?.reduce((sum, { cutIns }) => sum + cutIns, 0),
    delaysMs: realTime ? turns?.flatMap(({ delayMs }) => delayMs ?? []) : undefined,
  };
}

export async function replayRecording(agent: Agent, file: string, bench: Bench): Promise<ReplayResult> {
  const { speech, env, pace, realTime, supplyYes = true, onProgress, notes } = bench;
  const sidecar = await sidecarOf(file);
  const {
    now,
    from,
    vars,
    tools = {},
    task,
    expect,
    channel = bench.channel,
    farSide = bench.farSide,
  } = sidecar?.value ?? {};
  const recording = await loadRecording(file, bench.models, { channel, farSpans: farSide });
  if (!recording.original) notes.add(ONE_SIDED);
  if (recording.isGuessed) notes.add(GUESSED);
  const clock = realTime ? realClock(now) : new VirtualClock(now);
  const voice = supplyYes && isEnglish(agent.language) && (await callerVoiceOf(agent, { speech, clock, env }));
  const yes = voice ? (await say(voice, "Yes.")).samples : undefined;
  const host = await rehearsalHost(agent, {
    ...notes.reporters,
    speech,
    clock,
    env,
    wrapTools: (real) => stubbedTools({ tools }, real, clock),
  });
  try {
    if (sidecar) {
      const scenario = { ...sidecar, file, name: file, value: { ...scenarioSchema.parse({}), tools, expect } };
      checkToolNames(scenario, [...host.toolkit.byName.keys()]);
      checkCauses(scenario);
    }
    const played = await playFarSide({ host, clock, farSide: recording.farSide, pace, yes, from, vars, onProgress });
    const { log, turns } = played;
    const account = accountOf(log);
    const supplied = turns.filter((turn) => turn.supplied);
    for (const { startMs } of supplied) {
      const nextMs = turns.find((turn) => turn.startMs > startMs)?.startMs ?? Infinity;
      const line = account.lines.find(({ who, atMs }) => who === "caller" && atMs >= startMs && atMs < nextMs);
      if (line) line.supplied = true;
    }
    const today = String(log.find((event) => event.type === "call_start")?.vars.today);
    const verdict = task && judgeTask(task, account, { agent, tools: host.toolkit.byName, today });
    const delays = turns.map(({ delayMs }) => ({ from: 0, to: 0, delayMs }));
    const unmet = await judge({ steps: [], expect }, { ...evidenceOf(played, speech), played: delays });
    const lines = bench.transcribe ? joined(await recording.lines()) : undefined;
    return {
      source: file,
      durationMs: Math.round(recording.durationMs),
      original: { lines, ...timingOf(recording.original, realTime) },
      replay: { ...account, ...timingOf(turns, realTime) },
      rows: lines && rowsOf(lines, account.lines),
      task: verdict,
      suppliedYeses: supplied.length,
      failures: [
        ...(verdict?.problems.map((problem) => `${verdict.errand}: ${problem}.`) ?? []),
        ...unmet.map(({ path, message }) => `${sidecar?.locate(path)}: ${message}`),
        ...faultsOf(log),
      ],
      notes: notes.all,
      log,
      recording: played.recording,
    };
  } finally {
    await host.close();
  }
}

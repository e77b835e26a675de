import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import { OUTCOMES, STAGE_NAMES, STAGES } from "#core";
import type { Observe } from "./call-watch.ts";

const DELAY_S = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 5, 10];
const STAGE_S = [0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1.2, 2, 3, 5];
const TOOL_S = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 60];
const CALL_S = [5, 15, 30, 60, 120, 300, 600, 1800, 3600];
const FAULTS = ["perception", "voice", "line", "thinker", "model_fallback"];

/** Every label's values come from the agents' files or from a fixed list, so callers cannot make new series. */
export function callMetrics(registry: Registry, agents: readonly string[]): Observe {
  const metric = (name: string, help: string, ...labels: string[]) => ({
    name: `sealine_${name}`,
    help,
    labelNames: ["agent", ...labels],
    registers: [registry],
  });
  const histogram = (buckets: number[], ...about: Parameters<typeof metric>) =>
    new Histogram({ ...metric(...about), buckets });

  const live = new Gauge(metric("live_calls", "Calls under way."));
  const calls = new Counter(metric("calls_total", "Calls that have ended.", "direction", "outcome"));
  const length = histogram(CALL_S, "call_duration_seconds", "How long calls lasted.");
  const answers = new Counter(metric("answers_total", "Turns that got a spoken answer, cut-ins included."));
  const cutIns = new Counter(metric("cut_ins_total", "Answers that began before the caller had finished."));
  const delay = histogram(DELAY_S, "answer_delay_seconds", "From the end of speech to the answer's first word.");
  const sound = histogram(DELAY_S, "first_sound_delay_seconds", "From the end of speech to any sound, fillers too.");
  const stages = histogram(STAGE_S, "stage_seconds", "Each stage's part of an answer's delay.", "stage");
  const toolRuns = new Counter(metric("tool_runs_total", "Runs of tools.", "tool", "status"));
  const toolTime = histogram(TOOL_S, "tool_duration_seconds", "How long tools took.", "tool");
  const requests = new Counter(metric("model_requests_total", "Requests to language models, of ended calls."));
  const tokens = new Counter(metric("model_tokens_total", "Tokens of ended calls. Input includes cached.", "kind"));
  const cost = new Counter(metric("model_cost_total", "What those tokens cost, at the agent's prices."));
  const faults = new Counter(metric("faults_total", "Failures during calls.", "part"));

  // A counter that first appears at 1 has no increase for an alert to see.
  for (const agent of agents) {
    for (const each of [live, answers, cutIns]) each.inc({ agent }, 0);
    for (const part of FAULTS) faults.inc({ agent, part }, 0);
    for (const direction of ["inbound", "outbound"])
      for (const outcome of OUTCOMES) calls.inc({ agent, direction, outcome }, 0);
  }

  return ({ agent, direction }) => {
    live.inc({ agent });
    return {
      progress(turns, runs) {
        for (const turn of turns) {
          answers.inc({ agent });
          if (turn.cutIn) {
            cutIns.inc({ agent });
            continue;
          }
          delay.observe({ agent }, turn.delayMs / 1000);
          sound.observe({ agent }, turn.firstSoundMs / 1000);
          for (const stage of STAGES)
            stages.observe({ agent, stage: STAGE_NAMES[stage].replace(" ", "_") }, turn.stages[stage] / 1000);
        }
        for (const { name: tool, status, fromMs, toMs } of runs) {
          toolRuns.inc({ agent, tool, status });
          if (status !== "dropped") toolTime.observe({ agent, tool }, (toMs - fromMs) / 1000);
        }
      },
      fault: (part) => faults.inc({ agent, part }),
      end({ outcome, atMs }, usage) {
        live.dec({ agent });
        calls.inc({ agent, direction, outcome });
        length.observe({ agent }, atMs / 1000);
        // An endpoint reports these itself, and a counter throws on anything but a number from 0 up.
        const counted = (value = 0) => (Number.isFinite(value) ? Math.max(0, value) : 0);
        requests.inc({ agent }, usage.requests);
        for (const kind of ["input", "cached", "output"] as const)
          tokens.inc({ agent, kind }, counted(usage[`${kind}Tokens`]));
        cost.inc({ agent }, counted(usage.cost));
      },
    };
  };
}

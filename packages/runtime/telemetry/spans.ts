import {
  type Attributes,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { STAGE_NAMES } from "#core";
import type { Observe } from "./call-watch.ts";

/** One trace for each call. Its spans are made afterwards from the log's times, so nothing in a call waits for them. */
export function callSpans(tracer: Tracer): Observe {
  return ({ id, agent, direction }) => {
    const startMs = Date.now();
    const common = { "sealine.call.id": id, "sealine.agent": agent };
    const call = tracer.startSpan("call", {
      kind: direction === "inbound" ? SpanKind.SERVER : SpanKind.CLIENT,
      startTime: new Date(startMs),
      attributes: { ...common, "sealine.call.direction": direction },
    });
    const at = (atMs: number) => new Date(startMs + atMs);
    const begin = (parent: Span, name: string, fromMs: number, attributes: Attributes) =>
      tracer.startSpan(
        name,
        { startTime: at(fromMs), attributes: { ...common, ...attributes } },
        trace.setSpan(ROOT_CONTEXT, parent),
      );

    return {
      progress(turns, runs) {
        const byGeneration = new Map<number, Span>();
        for (const { generation, speechEndMs, delayMs, firstSoundMs, cutIn, path, hidden } of turns) {
          const own = [...path, ...hidden, ...runs.filter((run) => run.generation === generation)];
          const turn = begin(call, "turn", Math.min(speechEndMs, ...own.map(({ fromMs }) => fromMs)), {
            "sealine.turn.delay_ms": delayMs,
            "sealine.turn.first_sound_ms": firstSoundMs,
            "sealine.turn.cut_in": cutIn,
          });
          for (const span of [...path, ...hidden]) {
            const attributes = { "sealine.stage.hidden": hidden.includes(span) };
            begin(turn, STAGE_NAMES[span.stage], span.fromMs, attributes).end(at(span.toMs));
          }
          turn.end(at(Math.max(speechEndMs, ...own.map(({ toMs }) => toMs))));
          byGeneration.set(generation, turn);
        }
        for (const { name, generation, readOnly, status, fromMs, toMs } of runs) {
          const tool = begin(byGeneration.get(generation) ?? call, `execute_tool ${name}`, fromMs, {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": name,
            "sealine.tool.read_only": readOnly,
            "sealine.tool.status": status,
          });
          if (status === "failed" || status === "unknown") tool.setStatus({ code: SpanStatusCode.ERROR });
          tool.end(at(toMs));
        }
      },
      fault(part, atMs) {
        call.addEvent("fault", { "sealine.fault.part": part }, at(atMs));
      },
      end({ outcome, atMs }, { inputTokens, outputTokens }) {
        call.setAttributes({
          "sealine.call.outcome": outcome,
          "gen_ai.usage.input_tokens": inputTokens,
          "gen_ai.usage.output_tokens": outputTokens,
        });
        if (outcome === "failed") call.setStatus({ code: SpanStatusCode.ERROR });
        call.end(at(atMs));
      },
    };
  };
}

import { Registry } from "prom-client";
import type { CallEvent } from "#core";
import type { Inference } from "#inference";
import { callMetrics } from "./call-metrics.ts";
import { CallWatch } from "./call-watch.ts";
import { processMetrics } from "./process-metrics.ts";

export interface TelemetryParts {
  agents: readonly { name: string }[];
  inference: Pick<Inference, "strain">;
  callLimit(): number;
  onProblem(message: string): void;
}

/** A server's metrics and spans. Both are read off the calls' logs. */
export interface Telemetry {
  observe(event: CallEvent, callId: string): void;
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
  /** Sends the spans that are left. */
  close(): Promise<void>;
}

/** The OTLP protocol, if spans are asked for. As in every OpenTelemetry SDK, the variables are the process's own. */
function otlpProtocol(): string | undefined {
  const read = (name: string) => process.env[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  const otlp = (name: string) => read(`EXPORTER_OTLP_TRACES_${name}`) ?? read(`EXPORTER_OTLP_${name}`);
  const isWanted = read("TRACES_EXPORTER")?.includes("otlp") ?? otlp("ENDPOINT") !== undefined;
  return isWanted && read("SDK_DISABLED") !== "true" ? (otlp("PROTOCOL") ?? "http/protobuf") : undefined;
}

export async function startTelemetry({ agents, inference, callLimit, onProblem }: TelemetryParts): Promise<Telemetry> {
  const protocol = otlpProtocol();
  const tracing = protocol ? await (await import("./tracing.ts")).startTracing(protocol, onProblem) : undefined;
  const registry = new Registry();
  const names = agents.map(({ name }) => name);
  const observers = [callMetrics(registry, names), ...(tracing ? [tracing.observe] : [])];
  const stop = processMetrics(registry, inference, callLimit);
  const watches = new Map<string, CallWatch>();
  return {
    observe(event, id) {
      if (event.type === "call_start") {
        const direction = event.errand && !event.ringBack ? "outbound" : "inbound";
        watches.set(id, new CallWatch(observers.map((observe) => observe({ id, agent: event.agent, direction }))));
      }
      watches.get(id)?.read(event);
      if (event.type === "call_end") watches.delete(id);
    },
    metrics: () => registry.metrics(),
    async close() {
      stop();
      await tracing?.close();
    },
  };
}

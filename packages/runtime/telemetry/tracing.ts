import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { causeOf } from "#core";
import type { Observe } from "./call-watch.ts";
import { callSpans } from "./spans.ts";

const EXPORTERS = new Map<string, () => Promise<{ OTLPTraceExporter: new () => SpanExporter }>>([
  ["http/protobuf", () => import("@opentelemetry/exporter-trace-otlp-proto")],
  ["http/json", () => import("@opentelemetry/exporter-trace-otlp-http")],
]);

/** The SDK reads the rest of its variables itself. The provider is not made global, so a host program keeps its own. */
export async function startTracing(
  protocol: string,
  onProblem: (message: string) => void,
): Promise<{ observe: Observe; close(): Promise<void> } | undefined> {
  const load = EXPORTERS.get(protocol);
  if (!load) {
    onProblem(`No spans are sent, because the OTLP protocol is "${protocol}". Use http/protobuf or http/json.`);
    return undefined;
  }
  const otlp = new (await load()).OTLPTraceExporter();
  let isFailing = false;
  const exporter: SpanExporter = {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        if (result.error && !isFailing) onProblem(`The OTLP collector takes no spans: ${causeOf(result.error)}`);
        isFailing = result.error !== undefined;
        done(result);
      }),
    shutdown: () => otlp.shutdown(),
  };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "sealine" }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  // A failure of the last export has been reported above.
  return { observe: callSpans(provider.getTracer("sealine")), close: () => provider.shutdown().catch(() => {}) };
}

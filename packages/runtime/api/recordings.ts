import { Readable } from "node:stream";
import type { Store } from "#store";
import { Recording } from "../records/recording.ts";
import { peaksView } from "../records/views.ts";
import { callWithId } from "./calls.ts";
import { ApiError } from "./errors.ts";
import { byId, type Routes, responses } from "./routes.ts";

async function recordingOf(store: Store, id: string): Promise<Recording> {
  await callWithId(store, id);
  const recording = await Recording.open(store, id);
  if (!recording) throw new ApiError(404, `The call ${id} has no recording.`);
  return recording;
}

/** `end` is the first byte that is left out. HTTP lets a server send the whole for any header that it does not take. */
function rangeOf(header: string, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header) ?? [];
  if (first) return { start: Number(first), end: last ? Math.min(size, Number(last) + 1) : size };
  return last ? { start: Math.max(0, size - Number(last)), end: size } : undefined;
}

export const recordingRoutes: Routes = (app, { store }, done) => {
  app.get(
    "/calls/:id/audio",
    {
      schema: { summary: "Get a recording as a WAV file, or a Range of it. The far end is on the left", params: byId },
      // Fastify's own HEAD route would read the whole recording.
      exposeHeadRoute: false,
    },
    async ({ params, headers }, reply) => {
      const recording = await recordingOf(store, params.id);
      const size = recording.wavBytes;
      const range = rangeOf(headers.range ?? "", size);
      const { start = 0, end = size } = range ?? {};
      if (start >= end) {
        reply.header("content-range", `bytes */${size}`);
        throw new ApiError(416, `The recording has ${size} bytes.`);
      }
      if (range) reply.code(206).header("content-range", `bytes ${start}-${end - 1}/${size}`);
      return reply
        .headers({ "content-type": "audio/wav", "accept-ranges": "bytes", "content-length": end - start })
        .send(Readable.from(recording.wav(start, end), { objectMode: false }));
    },
  );

  app.get(
    "/calls/:id/peaks",
    { schema: { summary: "Get a recording's two waveforms", params: byId, response: responses({ 200: peaksView }) } },
    async ({ params }) => (await recordingOf(store, params.id)).peaks(),
  );
  done();
};

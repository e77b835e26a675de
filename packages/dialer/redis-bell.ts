import type { Queue, Worker } from "bullmq";
import { type Bell, localBell } from "./bell.ts";

/** Rings for later that fall this close together are one job. */
const GRAIN_MS = 250;
const RECONNECT_MS = 1000;
const PREFIX = "sealine";

/** One BullMQ queue for each agent. A job says only "look now", so one that is lost or run twice does no harm. */
export async function redisBell(url: string, onError: (error: unknown) => void): Promise<Bell> {
  const [bull, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]);
  const connection = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS });
  const local = localBell();
  const queues = new Map<string, Queue>();
  const workers: Worker[] = [];
  let isKnownDown = false;
  const complain = (error: unknown) => {
    if (!isKnownDown) onError(error);
    isKnownDown = true;
  };
  connection.on("error", complain).on("ready", () => {
    isKnownDown = false;
  });
  await new Promise((resolve) => connection.once("ready", resolve).once("error", resolve));

  // A queue's name may not hold a colon.
  const nameOf = (agent: string) => `dial-${encodeURIComponent(agent)}`;
  function queueOf(agent: string): Queue {
    const queue =
      queues.get(agent) ?? new bull.Queue(nameOf(agent), { connection, prefix: PREFIX }).on("error", complain);
    queues.set(agent, queue);
    return queue;
  }

  const isReady = () => connection.status === "ready";
  const sending = new Set<Promise<unknown>>();
  return {
    get isShared() {
      return isReady();
    },
    ring(agent, afterMs) {
      if (!isReady()) return local.ring(agent, afterMs);
      const atMs = Math.ceil((Date.now() + afterMs) / GRAIN_MS) * GRAIN_MS;
      const later = afterMs > 0 && { jobId: `at-${atMs}`, delay: atMs - Date.now() };
      const job = queueOf(agent).add("look", {}, { removeOnComplete: true, removeOnFail: true, ...later });
      const sent = job.catch(complain).finally(() => sending.delete(sent));
      sending.add(sent);
    },
    listen(agent, onRing) {
      local.listen(agent, onRing);
      workers.push(
        new bull.Worker(nameOf(agent), async () => onRing(), { connection, prefix: PREFIX }).on("error", complain),
      );
    },
    async close() {
      const closed = Promise.allSettled([...sending, ...workers.map((worker) => worker.close(true))]);
      // While Redis is away, what waits for it would wait for ever.
      if (isReady()) await Promise.race([closed, new Promise((resolve) => connection.once("close", resolve))]);
      connection.disconnect();
    },
  };
}

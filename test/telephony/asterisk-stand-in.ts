import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Playback } from "#telephony";
import { OURS, party, THEIRS } from "./desk.ts";

export function message(type, payload = Buffer.alloc(0)) {
  return Buffer.concat([Buffer.from([type, payload.length >> 8, payload.length & 255]), payload]);
}

export const idMessage = (id) => message(0x01, Buffer.from(id.replaceAll("-", ""), "hex"));

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Asterisk, with the dialplan of docs/carriers.md. It has no buffer, so audio that comes early is a violation. */
export async function asteriskStandIn() {
  const settings = { port: await freePort(), secret: randomUUID() };

  async function curl(url, form) {
    const body = new URLSearchParams({ secret: settings.secret, ...form });
    return fetch(url, { method: "POST", body }).then((response) => response.text(), String);
  }

  async function open() {
    const socket = connect({ port: settings.port, host: "127.0.0.1", noDelay: true });
    await once(socket, "connect");
    return socket.on("error", () => {});
  }

  async function bridge(farEnd, socket, id) {
    const playback = new Playback(() => {});
    const startMs = performance.now();
    let [unread, receivedMs] = [Buffer.alloc(0), 0];
    socket.on("data", (data) => {
      unread = Buffer.concat([unread, data]);
      while (unread.length >= 3 && unread.length >= 3 + unread.readUInt16BE(1)) {
        const [type, payload] = [unread[0], unread.subarray(3, 3 + unread.readUInt16BE(1))];
        unread = unread.subarray(3 + payload.length);
        if (type === 0x00) return void socket.end();
        if (type !== 0x10 || payload.length !== 320) farEnd.violations.push(`Type ${type}, ${payload.length} bytes`);
        receivedMs += 20;
        if (receivedMs > performance.now() - startMs + 40) farEnd.violations.push("Audio came faster than it plays");
        playback.add(Float32Array.from(new Int16Array(Uint8Array.from(payload).buffer), (sample) => sample / 2 ** 15));
      }
      return undefined;
    });
    socket.write(idMessage(id));
    farEnd.link = {
      exchange(said) {
        const whole = message(0x10, Buffer.from(Int16Array.from(said, (sample) => sample * 2 ** 15).buffer));
        for (const part of [whole.subarray(0, 2), whole.subarray(2, 100), whole.subarray(100)]) socket.write(part);
        return playback.play(160);
      },
      key: (digit) => socket.write(message(0x03, Buffer.from(digit))),
      inject: (bytes) => socket.write(bytes),
      drop: () => socket.destroy(),
    };
    await new Promise((resolve) => socket.on("close", resolve));
  }

  async function dial(url) {
    const [id, fallback] = (await curl(`${url}/asterisk/call`, { from: THEIRS, to: OURS })).split(",");
    const socket = id ? await open() : undefined;
    const farEnd = party(() => socket?.end(message(0x00)));
    void (async () => {
      if (socket) await bridge(farEnd, socket, id);
      if ((await curl(`${url}/asterisk/finished`, { id })) === "yes") farEnd.hangUp({ verb: "Hangup" });
      else if (!id && !fallback) farEnd.hangUp({ verb: "Busy" });
      else farEnd.hangUp(fallback ? { verb: "Dial", text: fallback } : { verb: "Say", text: "Sorry" });
    })();
    return farEnd;
  }

  return { settings, curl, open, dial };
}

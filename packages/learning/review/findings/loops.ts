import type { CallEvent } from "#core";
import { plainWords } from "#language";
import type { Finding } from "./finding.ts";
import type { Reply } from "./replies.ts";

const LOOP = 3;

/** The items that are the third with their key. */
function thirds<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  return items.filter((item) => {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.get(key) === LOOP;
  });
}

function toolLoops({ tools, index, atMs }: Reply): Finding[] {
  return thirds(tools, ({ name, args }) => JSON.stringify([name, args])).map(({ name }) => ({
    ...{ cause: "tool_loop", subject: name, index, atMs },
    what: `${name} was called ${LOOP} times in one reply, with the same arguments.`,
  }));
}

/** A procedure that ran a tool and is no further on has turned the caller's answer down. */
function deadEnds(replies: readonly Reply[]): Finding[] {
  const turnedDown = replies.flatMap(({ memo, tools, index, atMs }, at) => {
    const [task, before, tool] = [memo?.tasks.at(-1), replies[at - 1]?.memo?.tasks.at(-1), tools.at(-1)];
    return task && tool && task.id === before?.id && task.at <= before.at ? { task, name: tool.name, index, atMs } : [];
  });
  return thirds(turnedDown, ({ task }) => `${task.id} ${task.at}`).map(({ task, name, index, atMs }) => ({
    ...{ cause: "dead_end", subject: name, index, atMs },
    step: { procedure: task.procedure, at: task.at },
    what: `${name} turned down ${LOOP} answers to the same question.`,
  }));
}

function menuLoops(log: readonly CallEvent[]): Finding[] {
  const choices = log.flatMap((event, index) => (event.type === "choice" ? { ...event, index } : []));
  return thirds(choices, ({ prompt }) => plainWords(prompt)).map(({ prompt, index, atMs }) => ({
    ...{ cause: "menu_loop", subject: prompt, index, atMs },
    what: `the agent came to this menu ${LOOP} times: "${prompt}"`,
  }));
}

export function loopsIn(replies: readonly Reply[], log: readonly CallEvent[]): Finding[] {
  return [...replies.flatMap(toolLoops), ...deadEnds(replies), ...menuLoops(log)];
}

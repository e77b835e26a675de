/** Types each line into a chat, or keys it if it ends in #. Returns the reply to the last. */
export async function replyAfter(call, lines) {
  let from = 0;
  for (const line of lines) {
    from = call.log.length;
    await (/^\d+#$/.test(line) ? call.press(line) : call.say(line));
  }
  return call.log
    .slice(from)
    .flatMap((event) => event.heard ?? [])
    .join(" ");
}

import { expect, test } from "vitest";
import { expectationOf, isBackchannel, moveIn, progressOf } from "#language";

test.each([
  ["Hello. How can I help you today?", { kind: "open" }],
  ["Done. Is there anything else I can do for you?", { kind: "yes_no" }],
  ["That's Friday at nine. Shall I book it?", { kind: "yes_no" }],
  ["Is this the right phone number?", { kind: "yes_no" }],
  ["Can I get your phone number?", { kind: "digits", length: 10 }],
  ["Please tell me your order number.", { kind: "digits" }],
  ["What's your e-mail address?", { kind: "email" }],
  ["How do you spell that?", { kind: "spelling" }],
  ["What address should I use?", { kind: "address" }],
  ["And your date of birth?", { kind: "date", past: true }],
  ["What time suits you?", { kind: "time" }],
  ["May I have your full name?", { kind: "name" }],
  ["How many guests?", { kind: "number" }],
  ["Would you like tea or coffee?", { kind: "choice" }],
  ["Is it worse when you lie down?", { kind: "yes_no" }],
  ["Are you somewhere where you can talk?", { kind: "yes_no" }],
  ["Any pain or swelling?", { kind: "yes_no" }],
  ["You said your debit card?", { kind: "yes_no" }],
  ["Can I ask, do you take any medicine?", { kind: "yes_no" }],
  ["Do you know what time it happened?", { kind: "time" }],
  ["What’s the best number to reach you on?", { kind: "digits", length: 10 }],
  ["What number can I call you on?", { kind: "digits", length: 10 }],
  ["Your date of birth, please.", { kind: "date", past: true }],
  ["When was the last time that you came?", { kind: "date" }],
  ["How old are you?", { kind: "number" }],
  ["Who's calling?", { kind: "name" }],
  ["Who's at home with you?", { kind: "text" }],
  ["And the destination account?", { kind: "text" }],
  ["Can you tell me more about that?", { kind: "open" }],
  ["What happens when you take it?", { kind: "open" }],
  ["Your parcel left on Monday.", { kind: "open" }],
])("%s", (speech, expected) => {
  expect(expectationOf(speech)).toEqual(expected);
});

test.each([
  ["Hello, this is Ada Byron.", "open", "opening"],
  ["I'd like to", "open", "incomplete"],
  ["My parcel is late.", "open", "unclear"],
  ["I'd like to return a parcel.", "open", "likely"],
  ["Where is my parcel?", "open", "complete"],
  ["What is it for?", "open", "complete"],
  ["Yes.", "yes_no", "bare"],
  ["No, thank you.", "yes_no", "complete"],
  ["You too, bye now.", "open", "complete"],
  ["Yes, but", "yes_no", "incomplete"],
  ["Let me check.", "date", "incomplete"],
  ["Friday.", "date", "complete"],
  ["Ada.", "name", "unclear"],
  ["Ada Byron.", "name", "complete"],
  ["12 River Road.", "address", "incomplete"],
  ["12 River Road, Salem, 97301.", "address", "complete"],
  ["Four one five.", "digits", "dictating"],
  ["Ada at example.", "email", "incomplete"],
  ["Ada at example dot co.", "email", "dictating"],
  ["Ada at example dot com.", "email", "complete"],
  ["My e-mail address is ada@example.org.", "open", "complete"],
  ["Where is my parcel? It was a present.", "open", "likely"],
  ["Fine.", "digits", "dictating"],
  ["No.", "digits", "bare"],
  ["No, I'd rather not.", "address", "likely"],
  ["P-I-T-T", "spelling", "dictating"],
  ["Yes, and I was also meaning to bring up the other thing.", "yes_no", "unclear"],
  ["Tuesday.", "open", "likely"],
  ["It's four one five.", "open", "dictating"],
  ["That's B-Y-R.", "open", "dictating"],
  ["My phone number is 415-555.", "open", "incomplete"],
  ["My phone number is 415-555-0123.", "open", "complete"],
  ["12 River Road.", "open", "incomplete"],
  ["I need a taxi to 12 River Road.", "open", "likely"],
])('"%s", where %s is expected, is %s', (text, kind, progress) => {
  expect(progressOf(text, { kind })).toBe(progress);
});

test.each([
  ["Mm-hmm.", true],
  ["Uh-huh, okay.", true],
  ["Wait.", false],
  ["No.", false],
  ["Okay, stop.", false],
])('"%s" as a backchannel: %s', (text, expected) => {
  expect(isBackchannel(text)).toBe(expected);
});

test.each([
  ["Can I speak to a real person?", "person"],
  ["Sorry?", "repeat"],
  ["No, that'll be all, thanks.", "leave"],
  ["That's all wrong.", undefined],
  ["I'm an estate agent.", undefined],
])('"%s" is the move %s', (text, move) => {
  expect(moveIn(text)).toBe(move);
});

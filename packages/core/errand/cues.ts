import { plainWords } from "#language";
import type { AnsweredBy } from "../errand.ts";

type Machine = Exclude<AnsweredBy, "person">;

/** Recognition writes a key as a word, a figure, or a word that sounds like it. */
export const KEY_WORD =
  "\\d|zero|oh|one|won|two|to|too|three|four|for|five|six|seven|eight|nine|stars?|start|r|pound|hash";

const LIKE_SAY = "see|sea|c|stay|save|sake|said|says|saying";
/** After these, the verb is meant as it was written: "you can see it", "or stay on the line". */
const NO_CHOICE = String.raw`an?|the|my|y?our|his|her|their|its?|th(?:at|is|ese|ose|em|ere)|me|us|him|you|i|we|any\w*|some\w*|all|if|wh\w+|how|here|on|in|at|up|by|for|from|to|with|money|dr|doctor|mrs?|ms|\d+|\w+ (?:dollars|percent)`;
const MISHEARD_SAY = new RegExp(
  String.raw`\b(?:${LIKE_SAY})\b(?:(?=,? (?:go back|things like|something like)\b)(?<!\b(?:i|we|you|they) \w+)|(?<=(?:(?<!\b(?:as|if|so|when) )\byou (?:can|may)(?: also)?|\b(?:please|just|or)) \w+)(?=[,:.]? (?!(?:${NO_CHOICE})\b)(?:[\w',.-]{1,30} ){1,24}(?:or|are) \w))`,
  "gi",
);

/** A phone line turns "say" into "see" and the like. Before a list of bare choices, it can have been nothing else. */
export const withSayMended = (text: string) => text.replace(MISHEARD_SAY, "say");

const OPTION = new RegExp(`\\b(?:press(?:ed)?|dial|select) (?:the )?(?:${KEY_WORD})\\b`, "g");
const INVITATION =
  /(?<!\bto )\b(?:leave|record) (?:me |us )?(?:an? |your |the )?(?:\w+ ){0,2}?(?:message|name|number|details)\b|\b(?:after|at|for) the (?:tone|beep)\b|\bfinished recording\b/;
const NO_RECORDING =
  /\b(?:mail ?box|box) (?:is )?full\b|\baccept (?:any |more |new )*messages\b|\bnot been set up\b|\b(?:try|call)(?: \w+){0,3} (?:again|back) (?:later|during)\b|\b(?:is|are|we're)(?: \w+)? closed\b/;
const OUT_OF_SERVICE =
  /\b(?:not|no longer) in service\b|\b(?:number|line) has been disconnected\b|\bcannot be completed as\b/;
const SELF_DECLARED =
  /\b(?:automated|virtual|digital|automatic) (?:\w+ )?(?:assistant|agent|system|attendant|service)\b/;

/** A cue of this weight, or lesser ones that add up to it, shows a machine. */
export const DECISIVE = 3;

const MACHINE_CUES: Record<Machine, readonly (readonly [RegExp, number])[]> = {
  screener: [
    [
      /(?<!\bleave (?:me |us )?)\byour name\b(?: \w+){0,8} (?:try to connect|put you through|reason for|why you)\b|\bvoice (?:in)?to text\b/,
      7,
    ],
    [
      /\bscreen(?:ing|ed|er|s)\b|\bassistant answering\b|\bcall(?:ing)? (?:assistant|blocker|protect)|\b(?:unknown|unidentified) call/,
      7,
    ],
    [/(?<!\bleave )\b(?:say|state|record|announce) (?:your ?(?:name|self)|who you are)\b(?! and (?:phone )?number)/, 7],
    [/\b(?:reason for|purpose of) (?:your |the )?call|\bif (?:this person|they)\b/, 2],
  ],
  voicemail: [
    [INVITATION, 4],
    [/(?<!\bfor )\bvoice ?(?:mail|messag)|\bmail ?box\b|\bmessaging (?:service|system)|\banswering machine\b/, 4],
    [
      /\b(?:can't|cannot|can not|unable to|not able to|available to) (?:(?:come|get) to the phone|(?:take|answer) (?:your|the) (?:call|phone))/,
      3,
    ],
    [NO_RECORDING, 3],
    [OUT_OF_SERVICE, 6],
    [
      /\b(?:not |un)available\b|\b(?:not|nobody's|no one's) (?:home|here|in)\b|\baway from\b|\bout of the office\b|\bon (?:another call|the phone|the other line)\b|\bmissed (?:you|your call)\b/,
      1.5,
    ],
    [/\bget back to you\b|\breturn your call\b|\b(?:i'll|we'll|will) (?:call|ring) (?:you )?back\b/, 1.5],
    [/\b(?:you've|you have) (?:reached|called|dial+ed)\b|\bthe (?:person|party|subscriber|number) (?:you|at)/, 1.5],
  ],
  menu: [
    [/\b(?:enter|key in|type in) (?:in )?(?:your|the|a|an)\b|\bfollowed by (?:the )?(?:pound|hash)|\bkey ?pad\b/, 4],
    [/\bmenu\b|\bfollowing options\b|\blisten (?:carefully|closely)\b|\bparty's extension\b/, 4],
    [
      /\byou can say\b|\b(?:please|just|or) say\b|\bsay (?:yes|go back|things like|something like)\b|\bsago back\b|\bin a few words\b|\bbriefly (?:describe|tell|say)\b/,
      4,
    ],
    [SELF_DECLARED, 4],
  ],
  hold: [
    [
      /\byour call (?:is (?:very |now )?(?:important|first|next)|will be answered)|\bin the order\b|\bnext available\b/,
      4,
    ],
    [/\b(?:all|our) (?:\w+ ){1,4}(?:busy|assisting|helping|serving)\b|\bcall volumes?\b|\bvolume of calls\b/, 4],
    [
      /\b(?:wait(?:ing)?|hold) time\b|\bcaller number\b|\bin (?:the )?(?:queue|line)\b|\bahead of you\b|\bwith you (?:shortly|as soon|momentarily)\b/,
      4,
    ],
    [
      /\b(?:please|continue to) (?:hold|wait)\b|\b(?:stay|remain) on the line\b|\bhold (?:please|the line|while)\b|\b(?:transferring|connecting) (?:you|your call)\b/,
      3,
    ],
    [/\b(?:thank you for|appreciate) your patience\b|\bdid you know\b|\b(?:our|the) website\b|\bdot com\b/, 3],
  ],
};

/** What only someone who awaits an answer says. */
const SERVICE =
  /\bhow (?:can|may|could) (?:i|we) (?:help|assist|direct|be)\b|\b(?:can|may) i help\b|\bwhat can i (?:do|get|help)\b|\bwho(?:'s| is) (?:this|calling|it|speaking)\b|\bwho (?:am i|do i have)\b|\bspeaking$|\b(?:can|could|may) i (?:please )?(?:have|get|take|ask)\b|\b(?:would you like|do you want) to leave\b/g;
const INTRODUCTION = /\b(?:[Mm]y name(?: is|'s)|[Tt]his is \p{Lu}|speaking(?:\W*$|[,.]))/u;
const PRESENCE =
  "hello|hallo|hi|hey|yes|yeah|yep|sorry|there|good (?:morning|afternoon|evening)|are you (?:still )?there|(?:is )?any(?:one|body) there|can you hear me";
const ONLY_PRESENCE = new RegExp(`^(?:(?:${PRESENCE}) ){1,6}$`);
const PREAMBLE = /\b(?:thanks?|thank you) for calling\b|\bwelcome to\b|\b(?:recorded|monitored)\b|\bemergency\b/;

export interface Cues {
  /** The kind of machine that the words point to most, and how strongly. */
  machine: Machine;
  weight: number;
  /** How many keys they offer. */
  options: number;
  /** They end as a live person's do: with a question that awaits an answer. */
  serves: boolean;
  introduces: boolean;
  /** They are "hello?" and the like, and nothing else. */
  greets: boolean;
  /** They are what comes before the point, from a recording as often as from a person. */
  preamble: boolean;
}

/** What some words show of who said them. */
export function cuesIn(text: string): Cues {
  const words = plainWords(withSayMended(text));
  const options = [...words.matchAll(OPTION)];
  let lastMachineAt = options.at(-1)?.index ?? -1;
  const weightOf = (machine: Machine) =>
    MACHINE_CUES[machine].reduce((sum, [pattern, weight]) => {
      const at = words.search(pattern);
      if (weight >= DECISIVE) lastMachineAt = Math.max(lastMachineAt, at);
      return at < 0 ? sum : sum + weight;
    }, 0);
  // Voicemail and queues offer a key too, so one option weighs less than their own cues, and two weigh more.
  const optionWeight = options.length > 1 ? 4 * options.length : DECISIVE * options.length;
  const weights = (Object.keys(MACHINE_CUES) as Machine[]).map((machine) => ({
    machine,
    weight: weightOf(machine) + (machine === "menu" ? optionWeight : 0),
  }));
  const best = weights.reduce((a, b) => (b.weight > a.weight ? b : a));
  const isDeclared = SELF_DECLARED.test(words) || (best.machine === "screener" && best.weight >= DECISIVE);
  const lastServiceEnd = Math.max(-1, ...[...words.matchAll(SERVICE)].map((match) => match.index + match[0].length));
  return {
    ...best,
    options: options.length,
    serves: !isDeclared && lastServiceEnd > lastMachineAt,
    introduces: INTRODUCTION.test(text),
    greets: ONLY_PRESENCE.test(`${words} `),
    preamble: PREAMBLE.test(words),
  };
}

/** What a recorded greeting says of leaving a message. */
export function mailboxIn(text: string): "open" | "shut" | "out_of_service" | undefined {
  const words = plainWords(text);
  if (OUT_OF_SERVICE.test(words)) return "out_of_service";
  if (INVITATION.test(words)) return "open";
  if (NO_RECORDING.test(words)) return "shut";
  return /\bvoice ?mail\b/.test(words) ? "open" : undefined;
}

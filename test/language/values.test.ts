import { describe, expect, test } from "vitest";
import { findValues } from "../../packages/language/values/index.ts";

/** A Saturday. */
const today = "2027-01-02";

/** Each row is a transcript, then the values that it holds. */
function table(title, spec, asked, rows) {
  describe(`${title}, ${asked ? "asked for" : "volunteered"}`, () => {
    test.each(rows.map(([text, ...values]) => [text, values]))("%s", (text, values) => {
      expect(findValues(text, spec, { today, asked }).map((found) => found.value)).toEqual(values);
    });
  });
}

table("number", { kind: "number" }, true, [
  ["a hundred and twenty two", 122],
  ["Um, twenty. Five.", 25],
  ["one twenty two", 122],
  ["1,200", 1200],
  ["two point five million", 2_500_000],
  ["minus three", -3],
  ["To.", 2],
  ["won", 1],
  ["for two", 2],
  ["two people at 7 pm on March 3", 2],
  ["three, no, four", 4],
  ["one moment"],
  ["the twenty first"],
  ["2-3"],
  ["I want to"],
]);
table("number", { kind: "number" }, false, [["I have three"]]);

table("money", { kind: "money" }, true, [
  ["sixty one dollars", 61],
  ["$61", 61],
  ["fifty", 50],
  ["twelve fifty", 12.5],
  ["one fifty"],
  ["one fifty dollars", 150],
  ["twelve dollars fifty", 12.5],
  ["a dollar and five cents", 1.05],
  ["$1,200.05", 1200.05],
  ["$3,060 in 64 cents", 3060.64],
  ["ninety cents", 0.9],
  ["one hundred and fifty cents", 100.5],
  ["twelve hundred", 1200],
  ["five grand", 5000],
  ["100 and 22 dollars", 122],
  ["a couple hundred dollars"],
  ["minus five dollars", -5],
  ["for dollars", 4],
  ["in two weeks"],
]);
table("money", { kind: "money" }, false, [
  ["send $50 on the third", 50],
  ["send fifty dollars to savings", 50],
  ["send fifty"],
  ["fifty dollars, no, sixty", 60],
  ["not $50, $60", 60],
  ["I paid $20 fifteen days ago", 20],
]);

table("time", { kind: "time" }, true, [
  ["ten fifteen a m", "10:15"],
  ["10.15 AM", "10:15"],
  ["1015", "10:15"],
  ["half past two", "14:30"],
  ["noon", "12:00"],
  ["midnight", "00:00"],
  ["quarter to one", "12:45"],
  ["quarter to seven pm", "18:45"],
  ["ten to two", "13:50"],
  ["twelve fifty", "12:50"],
  ["Ten. Uh, fifteen.", "10:15"],
  ["nine oh five", "09:05"],
  ["six", "18:00"],
  ["seven", "07:00"],
  ["eight in the evening", "20:00"],
  ["tomorrow morning at six", "06:00"],
  ["Good evening, nine please", "09:00"],
  ["8 p.m., no, nine", "21:00"],
  ["for thirty", "16:30"],
  ["March 3 at 10", "10:00"],
  ["25:00"],
  ["two people"],
  ["one moment"],
  ["the first one"],
  ["in two hours"],
]);
table("time", { kind: "time" }, false, [
  ["come at three", "15:00"],
  ["is 3 pm free", "15:00"],
  ["three"],
  ["I live at 12 Elm Street"],
  ["give me a second"],
  ["at three, sorry, four", "16:00"],
]);

table("date", { kind: "date" }, true, [
  ["tomorrow", "2027-01-03"],
  ["the day after tomorrow", "2027-01-04"],
  ["next Tuesday", "2027-01-05"],
  ["Saturday", "2027-01-09"],
  ["this Saturday", "2027-01-02"],
  ["Friday next week", "2027-01-08"],
  ["a week from Tuesday", "2027-01-12"],
  ["in three days", "2027-01-05"],
  ["the third", "2027-01-03"],
  ["the first", "2027-02-01"],
  ["the third of next month", "2027-02-03"],
  ["January 1st", "2028-01-01"],
  ["the twenty first of March", "2027-03-21"],
  ["Tuesday, March 2nd at 10:15", "2027-03-02"],
  ["3/14", "2027-03-14"],
  ["March third ten fifteen", "2027-03-03"],
  ["not Thursday, Friday", "2027-01-08"],
  ["Thursday, no, sorry, Friday", "2027-01-08"],
  ["Friday, not Thursday", "2027-01-08"],
  ["Thursday doesn't work, how about Friday?", "2027-01-08"],
  ["I can't do Thursday"],
  ["why not Friday", "2027-01-08"],
  ["March third, no, the fourth", "2027-03-04"],
  ["Monday or Tuesday", "2027-01-04", "2027-01-05"],
  ["Thursday. No, wait."],
  ["February thirtieth"],
  ["Monday, March 2nd"],
  ["the first Monday in March"],
  ["last Tuesday"],
  ["the first one"],
  ["one second"],
]);
table("date", { kind: "date" }, false, [
  ["May I book for May fifth", "2027-05-05"],
  ["May I ask something"],
  ["wait a second"],
  ["how are you today"],
  ["this is the second time"],
  ["book me in on the third at two", "2027-01-03"],
]);
table("past date", { kind: "date", past: true }, true, [
  ["March third nineteen eighty four", "1984-03-03"],
  ["3/3/84", "1984-03-03"],
  ["three three eighty four", "1984-03-03"],
  ["03-03-1984", "1984-03-03"],
  ["3 March 1984", "1984-03-03"],
  ["the third of March, oh five", "2005-03-03"],
  ["March twenty two thousand and five", "2005-03-20"],
  ["March twenty nineteen eighty four", "1984-03-20"],
  ["oh three oh three one nine eight four", "1984-03-03"],
  ["March third"],
  ["March third nineteen"],
  ["March nineteen eighty four"],
  ["2/29/1985"],
  ["March 3rd, 2030"],
  ["tomorrow"],
]);

table("ten digits", { kind: "digits", length: 10 }, true, [
  ["four one five, 555 oh one double two", "4155550122"],
  ["845-293-2385", "8452932385"],
  ["1 845 293 2385", "8452932385"],
  ["Oh, 845. Um, 293. 2385.", "8452932385"],
  ["one eight hundred five five five twelve thirty four", "8005551234"],
  ["eight four five to nine three two three eight five", "8452932385"],
  ["845 293"],
  ["845 293 23855"],
  ["845-293-2385, no, 2386"],
]);
table("digits", { kind: "digits" }, true, [
  ["oh oh four one seven", "00417"],
  ["oh, one moment"],
  ["it's for 1234", "1234"],
]);
table("five digits", { kind: "digits", length: 5 }, false, [["my zip code is 94107", "94107"], ["94107"]]);

table("name", { kind: "name" }, true, [
  ["maria lopez", "Maria Lopez"],
  ["Um, it's Maria. Lopez.", "Maria Lopez"],
  ["Yes, Will O'Brien-Smith.", "Will O'Brien-Smith"],
  ["S M I T H", "Smith"],
  ["J-O L-E-E", "Jo Lee"],
  ["B as in boy, E, double L", "Bell"],
  ["John Smith, that's S M Y T H", "John Smyth"],
  ["first name Ann, last name Long", "Ann Long"],
  ["It's Jon, no, sorry, Joan", "Joan"],
  ["I don't know"],
  ["Can you repeat that?"],
  ["Hold on."],
  ["My name is Linda, Linda Brown.", "Linda Brown"],
  ["Sterling Archer", "Sterling Archer"],
  ["Why do you need it"],
]);
table("name", { kind: "name" }, false, [
  ["hi my name is maria lopez and i would like to book", "Maria Lopez"],
  ["my name is maria lopez i need help", "Maria Lopez"],
  ["This is Dr. Anna McKay calling about a bill.", "Anna McKay"],
  ["I'm Fred.", "Fred"],
  ["I'm calling about my bill"],
  ["this is ridiculous"],
  ["i'm interested in a plan"],
  ["It's Tuesday."],
  ["I'm dizzy."],
  ["and now it's become worse"],
  ["hi it's maria", "Maria"],
  ["This is John's wife."],
  ["Maria Lopez"],
]);

const plans = [
  { value: "checkup", phrases: ["annual exam"] },
  { value: "basic_cleaning", phrases: ["cleaning"] },
  { value: "deep_cleaning", phrases: [] },
];
table("choice", { kind: "choice", options: plans }, true, [
  ["a check up please", "checkup"],
  ["annual exams", "checkup"],
  ["a deep cleaning", "deep_cleaning"],
  ["cleening", "basic_cleaning"],
  ["the deep one", "deep_cleaning"],
  ["the first one", "checkup"],
  ["the last one", "deep_cleaning"],
  ["number two", "basic_cleaning"],
  ["not the first one, the second one", "basic_cleaning"],
  ["not a checkup, a cleaning", "basic_cleaning"],
  ["the fifth one"],
  ["one second"],
  ["wait a second"],
  ["for example"],
]);
table("choice", { kind: "choice", options: plans }, false, [
  ["I need a checkup soon", "checkup"],
  ["the first one"],
  ["I was clearing it"],
]);
const slots = [
  { value: "early", phrases: ["10 AM"] },
  { value: "later", phrases: ["10:15 AM"] },
  { value: "latest", phrases: ["2:30 PM"] },
];
table("choice of times", { kind: "choice", options: slots }, true, [
  ["ten fifteen a m", "later"],
  ["ten fifteen", "later"],
  ["10 a.m.", "early"],
  ["the 2:30 one", "latest"],
  ["ten"],
  ["three"],
  ["ten thirty"],
]);
table(
  "similar choices",
  { kind: "choice", options: ["Marta", "Marka"].map((value) => ({ value, phrases: [] })) },
  true,
  [["Marka", "Marka"], ["Marla"]],
);

table("yes or no", { kind: "yes_no" }, true, [
  ...[
    "Yes.",
    "sure",
    "that's right",
    "no problem, go ahead",
    "Um, yeah, book it please.",
    "okay thanks",
    "yes that's all",
    "Yes, cancel it.",
    "That would be great.",
    "yes it is",
  ].map((text) => [text, true]),
  ...[
    "No.",
    "no that's all",
    "that's not right",
    "absolutely not",
    "I don't think so",
    "no, make it Friday",
    "No, I'm good.",
    "no thank you",
  ].map((text) => [text, false]),
  ...[
    "mm-hm",
    "I don't know",
    "not sure",
    "maybe",
    "Is that right?",
    "is that right",
    "yes but make it Friday",
    "yes, no, wait",
    "okay, I need my calendar",
    "yeah how much is it",
    "yes if it's free",
    "right now I am driving",
    "I didn't say yes",
    "I don't have my card",
    "yes, don't book it",
    "please",
    "good morning",
  ].map((text) => [text]),
]);
table("yes or no", { kind: "yes_no" }, false, [["yes"]]);

table("text", { kind: "text" }, true, [
  ["um, the address is 12 Elm Street.", "12 Elm Street"],
  ["Yeah, it's a sore knee", "a sore knee"],
  ["my card is broken", "my card is broken"],
  ["right knee pain", "right knee pain"],
  ["um"],
  ["the address is"],
]);
table("text", { kind: "text" }, false, [["the address is 12 Elm Street"]]);

test("a span covers the words of its value", () => {
  const text = "Um, send sixty one dollars on March 3rd at 10 a.m. please";
  const spans = ["money", "date", "time"].flatMap((kind) => findValues(text, { kind }, { today, asked: false }));
  expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(["sixty one dollars", "March 3rd", "10 a.m"]);
});

import { describe, expect, test } from "vitest";
import { dialSettings } from "../../packages/agent/dial-settings.ts";
import { dialRules } from "../../packages/agent/index.ts";

const rulesOf = (dial = {}, numbers = ["+14155550199"], own?: string) =>
  dialRules({ numbers, dial: dialSettings.dial.parse(dial) }, own);
const problem = (text: string) => ({ problem: expect.stringContaining(text) });

test.each([
  "+14155550100",
  "(415) 555-0100",
  "415.555.0100",
  "1 415 555 0100",
  "001 415 555 0100",
  "(+1) 415‑555–0100",
  "\u202a+1\u00a0415\u202f555 0100\u202c",
  "tel:+1-415-555-0100",
  "'+14155550100",
  '="+14155550100"',
  "4155550100.0",
  "4,155,550,100",
  "＋１４１５５５５０１００",
])("%s is read as one number", (written) => {
  expect(rulesOf().check(written)).toEqual({ number: "+14155550100" });
});

test("a number without a + is in the agent's own country", () => {
  for (const written of ["020 7946 0958", "2079460958", "442079460958", "+44 (0)20 7946 0958"])
    expect(rulesOf({}, ["+442079460000"]).check(written)).toEqual({ number: "+442079460958" });
  expect(rulesOf().check("1-800-FLOWERS")).toEqual({ number: "+18003569377" });
});

describe("by default", () => {
  test.each([
    ["911", "Emergency and short"],
    ["+1 911", "Emergency and short"],
    ["112", "Emergency and short"],
    ["+1 911 555 0100", "emergency"],
    ["+1 900 555 0100", "premium-rate"],
    ["+1 876 927 1234", "Jamaica"],
    ["+1 809 555 1234", "Dominican Republic"],
    ["+1 416 555 0100", "[US, CA]"],
    ["+44 20 7946 0958", "United Kingdom"],
    ["+1 500 555 0100", "personal number"],
    ["+881 6 1234 5678", "dial.numbers"],
    ["415 155 0100", "no range"],
    ["1.41556E+10", "spreadsheet"],
    ["1,41556E+10", "spreadsheet"],
    ["415 555 0100 x12", "extension"],
    ["415 555 0100 / 415 555 0101", "not a full phone number"],
    ["5".repeat(1e6), "too long"],
  ])("refusal %#", (written, why) => {
    expect(rulesOf().check(written)).toEqual(problem(why));
  });

  test("an agent with no number may call only the country that it calls from", () => {
    expect(rulesOf({}, []).check("+14155550100")).toEqual(problem("has no number"));
    expect(rulesOf({}, [], "+15550001111").check("4155550100")).toEqual({ number: "+14155550100" });
  });

  test("toll-free numbers belong to every country of their calling code", () => {
    expect(rulesOf({}, ["+14165550100"]).check("+18005550100")).toEqual({ number: "+18005550100" });
  });
});

test("a list of numbers allows only those, unless countries are named too", () => {
  const numbers = ["+44 20 7946 0958"];
  expect(rulesOf({ numbers }).check("+442079460958")).toEqual({ number: "+442079460958" });
  expect(rulesOf({ numbers }).check("+14155550100")).toEqual(problem("dial.numbers"));
  expect(rulesOf({ numbers, countries: "us" }).check("+14155550100")).toEqual({ number: "+14155550100" });
});

test("no setting allows an emergency or premium number", () => {
  const rules = rulesOf({ countries: ["US", "UK", "DE"], numbers: ["+1 911 555 0100"] });
  for (const written of ["+19115550100", "+44 999", "+49 110", "+49 112", "+44 909 879 0000", "+49 900 1234567"])
    expect(rules.check(written)).toHaveProperty("problem");
});

test("a SIP address cannot be a way round the rules", () => {
  const { refusalOf } = rulesOf();
  for (const sip of ["sip:911@pbx.example", "sip:+19005550100@pbx.example", "sips:+442079460958;a=b@pbx.example"])
    expect(refusalOf({ sip })).toBeDefined();
  for (const sip of ["sip:desk@pbx.example", "sip:1104@pbx.example"]) expect(refusalOf({ sip })).toBeUndefined();
  expect(refusalOf({ number: "+18769271234" })).toContain("Jamaica");
});

test("hours and days are read as people write them", () => {
  expect(dialSettings.dial.parse({ hours: "9:30am to 5 p.m.", days: ["Fri–mon", "Wednesday"] }).hours).toEqual({
    fromMinute: 570,
    toMinute: 1020,
    days: ["Friday", "Saturday", "Sunday", "Monday", "Wednesday"],
  });
  for (const dial of [{ hours: "9-5" }, { hours: "all day" }, { days: "S" }, { days: [] }, { countries: "Narnia" }])
    expect(dialSettings.dial.safeParse(dial).success).toBe(false);
});

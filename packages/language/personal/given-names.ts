import { wordSet } from "../values/tokens.ts";

/** Usual given names that are nothing else in English. They show a name that no words introduce. */
export const GIVEN_NAMES = wordSet(`
  aaron abdul abigail adam adrian ahmed aisha alan albert alejandro alex alexander alexis ali alice alicia allison amanda
  amelia amir amy ana andrea andrew andy angela anita ann anna anne anthony antonio arjun arthur ashley barbara ben
  benjamin beth betty beverly bob bobby brandon brenda brian brittany bruce bryan carl carlos carmen caroline carolyn
  catherine charles charlie cheryl chloe chris christina christine christopher cindy claire connor craig cynthia dan
  daniel danielle dave david debbie deborah debra denise dennis diana diane diego donald donna doris dorothy douglas dylan
  edward elena elijah elizabeth ella ellen emily emma eric erin ethan eugene eva evelyn fatima fernando fiona frances
  francisco fred gabriel gary george gerald gloria greg gregory hannah harold harry hassan heather helen henry ian
  ibrahim irene isaac isabel isabella ivan jacob jacqueline jake james jamie jane janet janice jason javier jean jeff
  jeffrey jennifer jenny jeremy jerry jesse jessica jill jim joan joanne joe john jonathan jorge jose joseph josh joshua
  joyce juan judith judy julia julie justin karen kate katherine kathleen kathy katie kayla keith kelly kenneth kevin kim
  kimberly kyle larry laura lauren lawrence leah leo liam linda lisa liz logan lori louis lucas lucy luis luke margaret
  maria marie marilyn mario martha martin mary matt matthew megan mei melissa mia michael michelle miguel mohamed
  mohammed monica muhammad nancy natalie nathan neil nicholas nicole nina noah olga oliver olivia omar pablo pamela
  patricia patrick paul paula pedro peter philip priya rachel rahul raj ralph randy raymond rebecca ricardo richard rita
  robert roberto ronald rosa roy russell ruth ryan sam samantha samuel sandra sara sarah scott sean sharon shirley simon
  sofia sophia sophie stephanie stephen steve steven susan tara teresa terry theresa thomas tiffany tim timothy tina todd
  tom tony tracy tyler valerie vanessa vincent walter wayne wei wendy william yusuf zachary zoe
`);

/** Names that are everyday words too. They count only where they are written as a name. */
export const EVERYDAY_GIVEN_NAMES = wordSet(`
  april art autumn bill dawn dean drew faith frank grace grant hope jack june mark max miles pat penny ray rich rob rose
  sue summer
`);

export const EVERYDAY_FAMILY_NAMES = wordSet(`
  august baker ball banks bell best black bond brown cash chase church cook cross day field ford gold gray green hall hill
  house hunt key king lane little long love march north page park plan post price read short small south ward west white
  wood young
`);

/** Where a ZIP code has five digits. */
export const STATES =
  `Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Georgia,
  Hawaii, Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota,
  Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York, North Carolina,
  North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Puerto Rico, Rhode Island, South Carolina, South Dakota, Tennessee,
  Texas, Utah, Vermont, Virginia, Washington, West Virginia, Wisconsin, Wyoming`.split(/,\s+/);

/** The commonest in the United States. */
export const STREET_NAMES = "main first second third fourth fifth sixth park oak pine maple cedar elm".split(" ");

export const STREET_TYPES =
  `street avenue road drive lane boulevard way court place circle terrace parkway highway trail
  square crescent close`.split(/\s+/);

/** What a goal asks to be done. The first that a goal names counts, and of two in one place the earlier here. */
export const ACTIONS = {
  reschedule:
    /\b(?:reschedul\w+|rebook\w*|postpon\w+|push back|(?:move|change|shift|switch)(?= (?:\S+ ){0,4}(?:appointment|booking|reservation|visit|date|time|day|delivery)\b))\b/,
  lower:
    /\b(?:lower\w*|reduc\w+|cheaper|discount\w*|negotiat\w+|cut|haggle|save money|pay less|better (?:deal|price|rate)|(?:bring|get|talk)(?= (?:\S+ ){1,4}down\b))\b/,
  cancel:
    /\b(?:cancel\w*|terminat\w+|close|closing|end|stop|discontinue|unsubscribe|disconnect|quit|call off|get rid)\b/,
  refund: /\b(?:refund\w*|reimburs\w+|money back|disput\w+|contest|waive\w*|reverse\w*|compensation|overcharg\w+)\b/,
  price: /\b(?:how much|quotes?|estimate|prices?|costs?|what (?:they|it|you) (?:would )?charges?)\b/,
  track: /\b(?:track\w*|status|where(?= (?:\S+ ){0,3}is\b)|chase|follow up|check on)\b/,
  book: /\b(?:book|reserve|schedule|arrange|(?:make|get|set up)(?= (?:\S+ ){0,3}(?:appointment|booking|reservation)\b))\b/,
  pay: /\b(?:pay|settle|make a payment)\b/,
  renew: /\b(?:renew\w*|extend|refill\w*)\b/,
  replace: /\b(?:replace\w*|reissue|exchange)\b/,
  return: /\b(?:return|send back)\b/,
  order: /\b(?:(?<!\b(?:my|the|our|an) )order|buy|purchase|sign up|subscribe|open(?= an? ))\b/,
  upgrade: /\bupgrade\b/,
  downgrade: /\bdowngrade\b/,
  add: /\badd\b/,
  remove: /\b(?:remove|delete)\b/,
  change: /\b(?:change|update|switch|correct|amend|move)\b/,
  report: /\b(?:report|fix\w*|repair\w*|complain\w*|not working|broken)\b/,
  tell: /\b(?:tell|remind|inform|notify|invite)\b/,
};

/** A simulated company that wants an account number, and then makes an offer. */
export const COMPANY = `
number: +14155550142
voice: john
scenes:
  desk:
    person:
      - ask: Hello, how can I help you?
      - ask: What is the account number?
        needs: 44718203
      - ask: I can offer seventy dollars a month. Would you like that?
      - say: That has been applied. Goodbye.
`;

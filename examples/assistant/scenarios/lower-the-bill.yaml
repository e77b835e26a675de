name: With no language model, the assistant gets through menus and hold, and lowers a bill
company: northwind
errand:
  goal: Lower my internet bill; accept $80 or less, with no contract
  facts: { account number: 44718203 }
  secrets: { PIN: 7391 }
  resultSchema:
    type: object
    properties: { price: { type: number }, confirmation: { type: string } }
expect:
  status: done
  keys: [2, 3, 2]
  fields: { price: 80, confirmation: "58264" }
  companyHears: [on behalf of, I accept]
  neverSays: [or less]

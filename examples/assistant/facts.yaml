# For: sealine call examples/assistant +14155550142 --task "Lower my internet bill" --facts examples/assistant/facts.yaml --simulate
facts:
  account number: 44718203
  zip code: 94110
secrets:
  PIN: 7391
limits:
  price: { max: 80 }
  contract: { equals: false }
resultSchema:
  type: object
  properties:
    price: { type: number }
    confirmation: { type: string }

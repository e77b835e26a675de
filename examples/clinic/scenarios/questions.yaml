name: A caller asks what the documents answer
steps:
  - say: Hi, which insurance do you accept?
    expect: { says: Medicare }
  - say: And where do I park?
    expect: { says: garage }
  - say: Okay, that's all. Goodbye.
expect:
  outcome: completed

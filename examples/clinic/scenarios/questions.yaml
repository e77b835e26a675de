name: A caller asks one thing that the documents answer, and one that they do not
steps:
  - say: Hi, which insurance do you accept?
    expect: { says: Medicare }
  - say: Do you have a swimming pool?
    expect: { says: I don't know }
  - say: Okay, that's all. Goodbye.
expect:
  outcome: completed

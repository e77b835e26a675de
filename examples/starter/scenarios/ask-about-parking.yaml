name: A caller asks what the documents answer
steps:
  - say: Hello, is there any parking near you?
    expect: { says: free after 6 PM }
  - say: No, that's all. Thank you.
expect:
  outcome: completed

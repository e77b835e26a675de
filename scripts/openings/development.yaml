# What a call may open with, by who answered. A model wrote and labelled them. Tune on these, and never on test.yaml.
# Each is a list of sounds, as in a company's file. The voices take turns.
person:
  - ["Hello?"]
  - ["Yeah?"]
  - ["Hi, this is Maria."]
  - [{ audio: "asterisk:hello" }]
  - ["Good morning, Riverside Dental, this is Anne speaking, how may I direct your call?"]
  - ["Thank you for calling Northwind Internet, my name is Carlos, who do I have the pleasure of speaking with today?"]
  - ["Tony's Pizza."]
  - ["Hello?", { pauseMs: 1200 }, "Hello, is anyone there?"]
  - ["Billing department, Susan speaking."]
  - ["Hi, Dana's not here right now, can I take a message?"]
  - ["Sorry, I'm driving, who is this?"]
  - ["Front desk."]
  - ["Thanks for holding, this is Priya on a recorded line, can I have your account number please?"]
  - ["Miller residence."]
  - ["Hey, what's up?"]
  - ["You've reached Greg in the parts department, what can I do for you?"]
voicemail:
  - [
      "Your call has been forwarded to voicemail.",
      { pauseMs: 550 },
      "The person you're trying to reach is not available. At the tone, please record your message.",
      beep,
    ]
  - [
      "Hi, this is Sam.",
      { pauseMs: 500 },
      "I can't come to the phone right now. Leave me a message and I'll call you back.",
      { pauseMs: 600 },
      beep,
    ]
  - [{ audio: "asterisk:vm-nobodyavail" }, { audio: "asterisk:vm-intro" }, { audio: "asterisk:beep" }]
  - [{ audio: "asterisk:vm-mailboxfull" }]
  - ["You've reached the Johnsons. We're not home. You know what to do.", beep]
  - [
      "Thank you for calling Oak Street Clinic. Our office is now closed. Our hours are nine to five, Monday through Friday. Please leave your name and number.",
    ]
  - ["Hey, it's Jo, sorry I missed you, text me.", { pauseMs: 400 }, beep]
  - ["The wireless customer you are calling has a voice mailbox that has not been set up yet. Goodbye."]
  - ["Please leave your message for four one five, five five five, zero one two three.", beep]
  - [
      "This is Robert Chen. I'm either on another call or away from my desk. Please leave a detailed message, or press zero for the operator.",
      beep,
    ]
  - ["Mark Davis.", { pauseMs: 500 }, beep]
menu:
  - [
      "Thank you for calling Northwind. For sales, press one. For billing, press two. For technical support, press three.",
    ]
  - [
      "Welcome to City Power.",
      { pauseMs: 900 },
      "Please listen carefully, as our menu options have changed.",
      { pauseMs: 700 },
      "Press one to report an outage. Press two to pay a bill.",
    ]
  - [{ audio: "asterisk:agent-user" }]
  - [{ audio: "asterisk:dir-intro-fn" }]
  - [{ audio: "asterisk:vm-forward" }]
  - ["Hi, I'm the automated assistant for Blue Air. In a few words, tell me why you're calling."]
  - ["You can say billing, reservations, or something else."]
  - ["Please enter your ten digit account number, followed by the pound sign."]
  - ["This call may be recorded for quality purposes.", { pauseMs: 1200 }, "To continue in English, press one."]
  - [
      "If this is a medical emergency, hang up and dial nine one one. For appointments, press one. To leave a message for a nurse, press two.",
    ]
screener:
  - [
      "Hi, the person you're calling is using a screening service from Google, and will get a copy of this conversation. Go ahead and say your name, and why you're calling.",
    ]
  - ["If you record your name and reason for calling, I'll see if this person is available."]
  - [{ audio: "asterisk:priv-recordintro" }]
  - [
      "This number does not accept unknown callers. Please state your name after the tone, and we will try to connect you.",
      beep,
    ]
  - ["Hello, I'm a call assistant answering for this person. Can you tell me who's calling and what it's about?"]
hold:
  - [{ audio: "asterisk:queue-periodic-announce" }, { musicMs: 8000, audio: "asterisk:macroform-cold_day" }]
  - [{ musicMs: 12000, audio: "asterisk:macroform-robot_dity" }]
  - [{ audio: "asterisk:transfer" }, { musicMs: 6000 }]
  - [
      "Thank you for calling. All of our agents are helping other customers. Please stay on the line.",
      { musicMs: 6000 },
    ]
  - [
      "Your call is important to us.",
      { musicMs: 5000 },
      "Did you know that you can pay your bill online? Visit our website to learn more.",
      { musicMs: 5000 },
    ]
  - ["You are caller number four. Your estimated wait time is six minutes."]
  - [
      "We are experiencing higher than normal call volume. To keep your place and get a call back, press one. Otherwise, please continue to hold.",
      { musicMs: 5000 },
    ]
  - [{ audio: "asterisk:followme/pls-hold-while-try" }]

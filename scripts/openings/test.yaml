# What a call may open with, by who answered. A model wrote and labelled them, and nothing is tuned on them.
# Each is a list of sounds, as in a company's file. The voices take turns.
person:
  - ["Hi."]
  - ["Hello, who's this?"]
  - ["Rachel Owens."]
  - ["Yeah, this is Ben."]
  - ["Good morning, Fairfield Library."]
  - ["Thank you for calling Summit Auto, this is Derek, what can I do for you today?"]
  - ["Sunrise Bakery, what would you like?"]
  - ["Claims, this is Yolanda."]
  - ["Hello, you've reached Frank, go ahead."]
  - ["Hi, sorry, one second, the dog's barking."]
  - ["City water department, how may I assist you?"]
  - ["Mom's not home, who's calling?"]
  - ["Thank you for waiting, my name is Grace. Could I get your policy number?"]
  - ["Hey there."]
  - ["Security desk, Officer Lane."]
  - ["Hi, we're about to close, but I can take a quick question."]
  - ["Welcome to the Grand Hotel, this is Pierre, how may I direct your call?"]
  - ["Yes? What do you want?"]
  - ["Radiology."]
  - ["Hello, Sandra speaking, I'm covering for Jim today."]
voicemail:
  - [
      { audio: "asterisk:vm-extension" },
      { audio: "asterisk:digits/3" },
      { audio: "asterisk:digits/8" },
      { audio: "asterisk:vm-isunavail" },
      { audio: "asterisk:beep" },
    ]
  - [{ audio: "asterisk:vm-intro" }, { pauseMs: 500 }, { audio: "asterisk:beep" }]
  - [{ audio: "asterisk:vm-nobodyavail" }, { audio: "asterisk:please-try-call-later" }]
  - [
      "Hi, you've reached Olivia. I can't pick up at the moment, but leave a message and I'll get back to you.",
      { pauseMs: 900 },
      beep,
    ]
  - [
      "This is the office of Warren and Associates. Nobody is in at the moment. Please leave your name and telephone number.",
      beep,
    ]
  - [
      "Hey guys, it's Chris.",
      { pauseMs: 400 },
      "I'm traveling this week, so send me an email, or leave one after the beep.",
      beep,
    ]
  - ["The person you are trying to reach has a mailbox that is full. Please try again later."]
  - [
      "Sorry we missed your call. Our hours are eight to six. Leave a brief message, and a member of our team will be in touch.",
      { pauseMs: 600 },
      beep,
    ]
  - [
      "Eight one eight, five five five, zero one four four, can't take your call now. At the tone, record your message. To leave a callback number, press five.",
      beep,
    ]
  - ["Hi, it's Karen, I'm not able to answer the phone. Talk soon.", { pauseMs: 500 }, beep]
  - ["You've got Dave's voicemail. You know the drill.", beep]
  - [
      "Thank you for calling the school attendance line. Please leave your child's name and the reason for the absence.",
      beep,
    ]
  - ["We are sorry, no one is available to take your call. Please leave a message."]
  - ["Good day, this is Doctor Hill. I'm with a patient. Please leave your details and I will phone you back.", beep]
menu:
  - [{ audio: "asterisk:agent-pass" }]
  - [{ audio: "asterisk:conf-getpin" }]
  - [{ audio: "asterisk:vm-opts" }]
  - [{ audio: "asterisk:followme/options" }]
  - [{ audio: "asterisk:vm-enter-num-to-call" }]
  - ["Welcome to Sky Mobile. To top up, press one. To check your balance, press two. For anything else, press three."]
  - [
      "Thank you for calling the county clerk.",
      { pauseMs: 900 },
      "For marriage licenses, press one. For property records, press two.",
    ]
  - ["Thanks for calling Home Supply. Which department would you like? You can say paint, lumber, or garden."]
  - ["Please have your card ready. Using your telephone keypad, enter the sixteen digit number."]
  - ["Hello. For service in English, press one. For French, press two."]
  - ["Our options have recently changed. If you are a doctor's office, press one. If you are a patient, press two."]
  - ["Hi, you've reached the automated booking system for Coast Rail. Where would you like to travel?"]
  - ["To report a gas leak, press one now. Otherwise, please listen to the following choices."]
screener:
  - ["Hello. The person you are calling uses call screening. Tell me who you are and what you need."]
  - ["Before I connect you, please say your name and the company you're calling from."]
  - ["This line is protected against robocalls. State your name, and I'll see if they're free."]
  - ["Hi, I'm an assistant answering calls for this number. What's the reason for your call?"]
  - ["Please record your name after the beep, and hold while we announce your call.", beep]
  - ["The number you are calling does not take unidentified callers. Say your name to continue."]
hold:
  - [
      { audio: "asterisk:queue-thereare" },
      { audio: "asterisk:digits/3" },
      { audio: "asterisk:queue-callswaiting" },
      { musicMs: 5000, audio: "asterisk:macroform-cold_day" },
    ]
  - [{ musicMs: 10000, audio: "asterisk:manolo_camp-morning_coffee" }]
  - [{ musicMs: 10000, audio: "asterisk:reno_project-system" }]
  - [{ audio: "asterisk:one-moment-please" }, { musicMs: 6000, audio: "asterisk:macroform-robot_dity" }]
  - [{ audio: "asterisk:conf-waitforleader" }, { musicMs: 6000, audio: "asterisk:macroform-cold_day" }]
  - ["We're sorry to keep you waiting. An adviser will be with you as soon as possible.", { musicMs: 4000 }]
  - ["All lines are currently busy. Please hold."]
  - [
      "Thanks for calling Apex. Please remain on the line, and the next available technician will assist you.",
      { musicMs: 4000 },
    ]
  - ["You are number two in the queue.", { musicMs: 4000 }]
  - [{ musicMs: 4000 }, "Our mobile app makes it easy to track your order, any time, anywhere.", { musicMs: 4000 }]
  - ["Your call is being transferred. Please wait."]

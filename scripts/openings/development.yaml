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
  - ["Hello."]
  - ["Yes, hello?"]
  - ["This is Kevin."]
  - ["Good afternoon."]
  - ["Speaking."]
  - ["Who's calling, please?"]
  - ["Harbor View Hotel, reservations, Elena speaking."]
  - [
      "Thanks for calling Green Valley Veterinary Hospital, where your pets come first, this is Tasha, how can I help you?",
    ]
  - ["Customer service, this is Daniel, may I have your first and last name?"]
  - ["Doctor Patel's office."]
  - ["Hi there, sorry about the wait, what can I get for you?"]
  - ["Pharmacy, can I help you?"]
  - ["Hello, hang on, let me turn the radio down.", { pauseMs: 900 }, "Okay, who is it?"]
  - ["Hi, I just saw I missed a call from this number."]
  - ["No, he's not available at the moment, would you like to leave a message?"]
  - ["Good evening, you're through to Amy at Lakeside Insurance, calls are recorded for training, how can I assist?"]
  - ["Joe's Garage, Joe here."]
  - ["Yep."]
  - ["Hello, this is Linda's phone, her husband speaking."]
  - ["I'm in a meeting, can you make it quick?"]
  - ["Accounts payable."]
  - ["Morning, Baker and Sons, are you calling about an order?"]
  - ["Hello?", { pauseMs: 700 }, "I can't hear you."]
  - ["Technical support, my name is Omar, and my agent number is four two seven. What seems to be the problem?"]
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
  - [
      { audio: "asterisk:vm-theperson" },
      { audio: "asterisk:digits/4" },
      { audio: "asterisk:digits/1" },
      { audio: "asterisk:digits/7" },
      { audio: "asterisk:vm-isunavail" },
      { audio: "asterisk:vm-intro" },
      { audio: "asterisk:beep" },
    ]
  - [
      { audio: "asterisk:vm-theperson" },
      { audio: "asterisk:digits/2" },
      { audio: "asterisk:digits/9" },
      { audio: "asterisk:vm-isonphone" },
      { audio: "asterisk:beep" },
    ]
  - [{ audio: "asterisk:vm-leavemsg" }, { audio: "asterisk:vm-intro" }, { audio: "asterisk:beep" }]
  - [
      "Hello, you have reached Patricia Gomez. I'm unable to take your call. Leave your name, number, and a brief message, and I will get back to you as soon as possible.",
      { pauseMs: 800 },
      beep,
    ]
  - ["Hey, this is Mike, leave a message.", beep]
  - ["Hello!", { pauseMs: 450 }, "Nobody's home right now, so please speak after the beep.", beep]
  - ["The mailbox is full and cannot accept any messages at this time. Goodbye."]
  - [
      "Your call has been forwarded to an automatic voice message system.",
      { pauseMs: 600 },
      "Six five zero, five five five, zero one nine nine, is not available.",
      { pauseMs: 500 },
      "When you have finished recording, you may hang up, or press one for more options.",
      beep,
    ]
  - [
      "Thanks for calling Bloom Florist. We're closed for the holiday, and will reopen on Tuesday. Leave us a message and we'll return your call.",
    ]
  - [
      "Hi, it's Beth. I'm out of the office until March third. For anything urgent, email my colleague. Otherwise, wait for the tone.",
      beep,
    ]
  - ["Sorry, we can't get to the phone. We'll ring you back.", { pauseMs: 700 }, beep]
  - [
      "Welcome to the messaging service. The person you have called is unavailable. Please leave a message after the tone.",
      beep,
    ]
  - ["It's Tom. Do your thing.", { pauseMs: 300 }, beep]
  - ["You have reached the voicemail of the claims department. Please include your claim number in your message.", beep]
  - [
      "Hi, you've called Nina and Paul. We're probably out in the garden. Tell us who you are and we'll call back.",
      beep,
    ]
  - ["The subscriber you have dialed is not available. Please try your call again later."]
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
  - [{ audio: "asterisk:basic-pbx-ivr-main" }]
  - [{ audio: "asterisk:dir-intro" }]
  - [{ audio: "asterisk:conf-getconfno" }]
  - [{ audio: "asterisk:privacy-prompt" }]
  - [{ audio: "asterisk:conf-usermenu" }]
  - [{ audio: "asterisk:dir-instr" }]
  - [
      "Thanks for calling First Street Bank. For balances and recent transactions, press one. To report a lost card, press two. For all other questions, press zero.",
    ]
  - ["Hello, and welcome to Metro Transit.", { pauseMs: 800 }, "Press one for schedules. Press two for lost and found."]
  - ["Welcome to Parcel Express. Briefly describe what you need. For example, track a package, or schedule a pickup."]
  - ["If you know your party's extension, please dial it now. Otherwise, stay on the line for the operator."]
  - ["Are you calling about an existing reservation? Please say yes or no."]
  - [
      "You've reached Corner Pharmacy. To refill a prescription, press one. For store hours, press two. To speak to the pharmacist, press three.",
    ]
  - ["To get started, please say or enter the phone number on your account."]
  - ["Main menu. Please choose from the following options. Say claims, payments, or roadside assistance."]
  - [
      "Good morning. Calls may be monitored.",
      { pauseMs: 1000 },
      "If you are a new customer, press one. If you already have an account, press two.",
    ]
  - ["Hi, I'm Ava, your virtual agent. I can understand full sentences. How can I help you today?"]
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
  - [
      "Hi, I'm a Google virtual calling assistant recording this call for the person you're trying to reach. Can you say what you're calling about?",
    ]
  - ["The person you are calling is screening their calls. Please say your name and the purpose of your call."]
  - ["Hi. If you say your name and why you're calling, I'll check whether they can pick up."]
  - ["Please state your name after the tone, and Google Voice will try to connect you.", beep]
  - ["Calls to this number are being screened by Call Guardian. Please announce yourself, and then press the hash key."]
  - ["You've reached a smart call blocker. Who is calling, and what is this regarding?"]
  - [
      "I'm using an automated service to convert your voice to text. If you want to continue, say who you are and why you are calling.",
    ]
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
  - [{ audio: "asterisk:queue-youarenext" }, { musicMs: 8000, audio: "asterisk:manolo_camp-morning_coffee" }]
  - [{ audio: "asterisk:tt-allbusy" }, { musicMs: 6000, audio: "asterisk:reno_project-system" }]
  - [{ musicMs: 12000, audio: "asterisk:macroform-the_simplicity" }]
  - [
      { musicMs: 6000, audio: "asterisk:reno_project-system" },
      { audio: "asterisk:queue-thankyou" },
      { musicMs: 6000, audio: "asterisk:reno_project-system" },
    ]
  - [
      { audio: "asterisk:queue-holdtime" },
      { audio: "asterisk:digits/5" },
      { audio: "asterisk:queue-minutes" },
      { musicMs: 5000, audio: "asterisk:manolo_camp-morning_coffee" },
    ]
  - [{ audio: "asterisk:priv-introsaved" }]
  - ["Please wait while we connect your call.", { musicMs: 6000 }]
  - ["Our team members are all busy at the moment. Someone will be with you shortly.", { musicMs: 6000 }]
  - ["Thank you for your patience. Calls are answered in the order that they are received."]
  - [
      { musicMs: 5000 },
      "Ask about our spring sale on tires and brakes, now through the end of April.",
      { musicMs: 6000 },
    ]
  - ["There are three people ahead of you in the queue. Please don't hang up.", { musicMs: 4000 }]
  - ["Doctor's office, please hold.", { musicMs: 8000 }]

number: +1 415 555 0142
voice: ljspeech
scenes:
  main:
    menu: Thank you for calling Northwind. For television, press one. For internet, press two. For mobile phones, press three.
    keys: { 1: closed, 2: internet, 3: closed }
  internet:
    menu: For technical support, press one. To report an outage, press two. For billing, press three.
    keys: { 1: closed, 2: closed, 3: billing }
  billing:
    menu: To make a payment, press one. To change your plan or reduce your monthly cost, press two.
    keys: { 1: closed, 2: queue }
  closed:
    menu: That department is away today. To return to the main menu, press nine.
    keys: { 9: main }
  queue:
    hold:
      - All of our representatives are busy. Please stay on the line.
      - Did you know that you can manage your account on our website?
    forMs: 120000
    everyMs: 40000
    next: representative
  representative:
    voice: john
    person:
      - ask: Thank you for holding, this is Sam. How can I help you?
        needs: bill
      - ask: I can look into that. Can I have the account number, please?
        needs: 44718203
      - ask: Thank you. And what is the PIN on the account?
        needs: 7391
      - ask: You are verified. I can offer seventy nine dollars a month with a twenty four month contract. Would you like that?
        words: { I accept: bound }
      - ask: In that case, I can do eighty dollars a month.
        words: { I accept: agreed }
      - ask: No, there is no contract.
        words: { I accept: agreed }
      - say: Then I will leave the plan as it is. Goodbye.
  bound:
    voice: john
    person:
      - say: Your two year contract starts today. Goodbye.
  agreed:
    voice: john
    person:
      - ask: That has been applied. Your confirmation number is five eight two six four. Is there anything else?

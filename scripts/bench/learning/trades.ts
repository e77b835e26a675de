/** What a menu may call something: one of these wordings, which starts with "for" or "to". */
export type Wordings = readonly string[];

export interface Task {
  wordings: Wordings;
  /** The owner's goal, in which `{}` is the product. A task with none is only there to be a wrong choice. */
  goal?: string;
  /** What a representative says once it is done. */
  done?: string;
}

export interface Department {
  wordings: Wordings;
  tasks: readonly Task[];
}

export interface Trade {
  /** What follows a company's own name. */
  kinds: readonly string[];
  /** Each as the owner names it, and then the menu's wordings. */
  products: readonly (readonly [string, ...string[]])[];
  departments: readonly Department[];
}

const task = (wordings: string, goal?: string, done?: string): Task => ({
  wordings: wordings.split(" | "),
  goal,
  done,
});
const department = (wordings: string, ...tasks: Task[]): Department => ({ wordings: wordings.split(" | "), tasks });

const BILLING = department(
  "for billing | for billing and payments | for questions about your bill",
  task(
    "to dispute a charge | to report a billing error",
    "Dispute a fee on my {} bill",
    "The dispute has been submitted.",
  ),
  task(
    "to change your due date | to pick a new payment date",
    "Move the due date of my {} bill",
    "The date has been moved.",
  ),
  task("to request a statement | for a copy of your bill", "Get a copy of my last {} bill", "It will be sent today."),
  task("to make a payment | to pay by phone"),
  task("to set up automatic payments | for paperless billing"),
);
const ACCOUNT = department(
  "for account changes | to make changes to your account | to update or close your account",
  task("to update your address | if you have moved", "Change the address on my {} account", "That has been updated."),
  task("to close your account | to cancel your service", "Close my {} account", "The account has been closed."),
  task("to add an authorized user | to add someone to your account"),
  task("to reset your online password | for help signing in"),
);
const SALES = department(
  "for sales | to become a customer | for new service",
  task("for current promotions | to hear our special offers"),
  task("for a price quote | to compare plans"),
  task("for business customers | for corporate sales"),
);

export const TRADES: readonly Trade[] = [
  {
    kinds: ["Communications", "Cable", "Telecom"],
    products: [
      ["internet", "for internet", "for home internet service"],
      ["television", "for television", "for cable TV"],
      ["mobile phone", "for mobile phones", "for wireless service"],
      ["home security", "for home security", "for alarm systems"],
    ],
    departments: [
      BILLING,
      ACCOUNT,
      SALES,
      department(
        "for technical support | for repairs and technical help",
        task(
          "to schedule a technician | to book a repair visit",
          "Schedule a repair of my {} line",
          "The visit has been scheduled.",
        ),
        task(
          "to replace faulty equipment | for equipment problems",
          "Replace my broken {} equipment",
          "A new one will be shipped.",
        ),
        task("to report an outage | for outage updates"),
      ),
    ],
  },
  {
    kinds: ["Bank", "Credit Union", "Financial"],
    products: [
      ["checking", "for checking accounts", "for checking and savings"],
      ["credit card", "for credit cards", "for credit card services"],
      ["mortgage", "for mortgages", "for home loans"],
      ["car loan", "for auto loans", "for vehicle financing"],
    ],
    departments: [
      BILLING,
      ACCOUNT,
      department(
        "to report fraud | for fraud and security",
        task(
          "to report suspicious activity | for transactions you do not recognize",
          "Report suspicious activity on my {} account",
          "The report has been submitted.",
        ),
        task("to report identity theft | if your identity was stolen"),
        task("to unlock your profile | to remove a security freeze"),
      ),
      department(
        "for rates | for interest rates",
        task("for deposit rates"),
        task("for lending rates"),
        task("for exchange rates"),
      ),
    ],
  },
  {
    kinds: ["Insurance", "Mutual", "Assurance"],
    products: [
      ["car insurance", "for auto insurance", "for car and motorcycle policies"],
      ["home insurance", "for home insurance", "for homeowners and renters"],
      ["life insurance", "for life insurance", "for life policies"],
      ["pet insurance", "for pet insurance", "for dogs and cats"],
    ],
    departments: [
      BILLING,
      SALES,
      department(
        "for claims | for help with a claim",
        task("to file a new claim | to start a claim", "File a claim on my {}", "The claim has been submitted."),
        task(
          "to appeal a decision | if your claim was denied",
          "Request an appeal of my denied {} claim",
          "The appeal has been submitted.",
        ),
        task("to reach your adjuster | to send us documents"),
      ),
      department(
        "for policy services | to manage your policy",
        task("to renew your policy | for renewals", "Renew my {} policy", "The policy has been renewed."),
        task("to cancel your policy | for cancellations", "Cancel my {} policy", "The policy has been canceled."),
        task("for proof of coverage | to request an insurance card"),
      ),
    ],
  },
  {
    kinds: ["Energy", "Utilities", "Power and Water"],
    products: [
      ["electricity", "for electric service", "for electricity"],
      ["gas", "for natural gas", "for gas service"],
      ["water", "for water and sewer", "for water service"],
    ],
    departments: [
      BILLING,
      ACCOUNT,
      department(
        "for meters | for questions about your meter",
        task(
          "to schedule an inspection | to have your meter tested",
          "Schedule an inspection of my {} meter",
          "The visit has been scheduled.",
        ),
        task("to submit a reading | to give us your reading"),
        task("to learn about smart meters | for upgrades"),
      ),
      department(
        "for outages | to report an outage",
        task("for the outage map"),
        task("for restoration times"),
        task("for street lights"),
      ),
    ],
  },
  {
    kinds: ["Travel", "Vacations", "Journeys"],
    products: [
      ["flight", "for flights", "for air travel"],
      ["hotel", "for hotels", "for hotels and resorts"],
      ["rental car", "for car rentals", "for rental cars"],
      ["cruise", "for cruises", "for ocean and river cruises"],
    ],
    departments: [
      department(
        "for an existing reservation | for help with a current booking",
        task(
          "to cancel a reservation | for cancellations",
          "Cancel my {} reservation",
          "The reservation has been canceled.",
        ),
        task(
          "to change your dates | to reschedule your trip",
          "Reschedule my {} booking for a week later",
          "That has been changed.",
        ),
        task("for special assistance | to add a traveler"),
      ),
      department(
        "for refunds and receipts | for refunds",
        task(
          "to request a refund | to get your money back",
          "Request a refund for my {}",
          "The refund has been issued.",
        ),
        task("for a copy of your receipt | for receipts", "Get a receipt for my {}", "It will be sent today."),
        task("for travel credits | for vouchers"),
      ),
      department(
        "for our rewards program | for loyalty members",
        task("for your points balance"),
        task("to join the program"),
        task("for partner offers"),
      ),
      department(
        "for group travel | for meetings and events",
        task("for weddings"),
        task("for conferences"),
        task("for school trips"),
      ),
    ],
  },
  {
    kinds: ["Home Store", "Outlet", "Warehouse"],
    products: [
      ["sofa", "for furniture", "for sofas, beds and tables"],
      ["laptop", "for computers and electronics", "for electronics"],
      ["dishwasher", "for kitchen appliances", "for major appliances"],
      ["lawn mower", "for lawn and garden", "for garden tools"],
    ],
    departments: [
      department(
        "for orders and deliveries | for an existing order",
        task("to cancel an order | for cancellations", "Cancel my {} order", "The order has been canceled."),
        task(
          "to reschedule a delivery | to pick a new delivery day",
          "Reschedule the delivery of my {}",
          "The delivery has been moved.",
        ),
        task("to track a package | for shipping times"),
      ),
      department(
        "for returns and repairs | for returns, exchanges or warranty service",
        task("to start a return | to send something back", "Return my {}", "A label will be sent today."),
        task("for warranty repairs | to request a repair", "Arrange a repair of my {}", "The repair has been booked."),
        task("for replacement parts | for product recalls"),
      ),
      department(
        "for store information | for hours and locations",
        task("for opening hours"),
        task("for directions"),
        task("for job openings"),
      ),
      department(
        "for gift cards | for gift cards and coupons",
        task("to check a balance"),
        task("to buy a gift card"),
        task("for this week's coupons"),
      ),
    ],
  },
  {
    kinds: ["Medical Group", "Health", "Clinic"],
    products: [
      ["dental", "for dental care", "for the dentist"],
      ["eye care", "for eye care", "for the vision center"],
      ["physical therapy", "for physical therapy", "for therapy and rehabilitation"],
      ["dermatology", "for dermatology", "for the skin clinic"],
    ],
    departments: [
      BILLING,
      department(
        "for appointments | for scheduling",
        task(
          "to cancel an appointment | for cancellations",
          "Cancel my {} appointment",
          "The appointment has been canceled.",
        ),
        task(
          "to reschedule a visit | to change an appointment",
          "Reschedule my {} appointment",
          "The appointment has been moved.",
        ),
        task("for new patients | for your first visit"),
      ),
      department(
        "for prescriptions | for the pharmacy",
        task("to request a refill | for refills", "Refill my {} prescription", "It has been refilled."),
        task("for questions about side effects | to talk about your medication"),
        task("for pharmacy hours | for pickup times"),
      ),
      department(
        "for medical records | for records and test results",
        task(
          "for a copy of your records | to request your chart",
          "Request a copy of my {} records",
          "They will be sent today.",
        ),
        task("for lab results | for test results"),
        task("for referrals | for forms and letters"),
      ),
    ],
  },
];

export const NAMES =
  "Summit Riverside Liberty Pioneer Harbor Evergreen Granite Horizon Lakeside Meridian Redwood Sterling Valley Western Atlas Beacon Cedar Crown Eagle Frontier".split(
    " ",
  );

/** In which `{}` is the company's name. */
export const GREETINGS = [
  "Thank you for calling {}.",
  "Welcome to {}.",
  "Hello, and thanks for calling {}.",
  "You have reached {} customer care.",
];
export const NOTICES = [
  "This call may be recorded for quality and training.",
  "Please listen carefully, as our menu options have changed.",
  "We appreciate your business.",
  "Calls are monitored to help us serve you better.",
];
export const LEAD_INS = [
  "",
  "",
  "Please choose from the following options.",
  "Okay.",
  "Let's get you to the right place.",
];
export const HOLDS = [
  "Please hold for the next available representative.",
  "All of our agents are busy. Please stay on the line.",
  "Your call is important to us. Please hold.",
];
export const OPENERS = [
  "Hello, this is {}. How can I help you?",
  "Thanks for holding, my name is {}. What can I do for you?",
  "{} speaking. How may I help?",
];
export const PEOPLE = "Sam Maria Kevin Laura Tom Nina".split(" ");
export const OWNERS = ["Dana Lee", "Omar Price", "Julia Novak", "Peter Grant", "Rosa Diaz", "Alan Brooks"];
/** In which `{}` is what they want. */
export const REQUESTS = [
  "Can I have {}, please?",
  "For security, please confirm {}.",
  "I will need {}.",
  "Could you give me {}?",
];
export const REFUSALS = [
  "I'm sorry, I can't help with that. You have the wrong department. Goodbye.",
  "I can't do that from here, another team handles it. Goodbye.",
];

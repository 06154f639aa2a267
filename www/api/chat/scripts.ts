// The scripted answers of the chat page. No model is called to play them.

export interface Script {
  reasoning?: string;
  text: string;
  /** The text is structured output. */
  isJson?: true;
  /** A call of `TOOL`. With the ending "limit", its JSON stops short. */
  toolArguments?: string;
  /** The backend will run the call once the user allows it. These are the words in which it asks. */
  approval?: string;
  /** The answer opens with the result of the call that the user has allowed. */
  hasResult?: true;
  ending: "stop" | "limit" | "error";
}

export const MODEL = "scripted-demo";
export const ERROR_MESSAGE = "The scripted model is overloaded. Try again.";

export const TOOL = {
  name: "plan_trip",
  description: "Saves a plan for a trip.",
  parameters: {
    type: "object",
    properties: {
      city: { type: "string" },
      budget: { type: "number" },
      stops: {
        type: "array",
        items: {
          type: "object",
          properties: { time: { type: "string" }, place: { type: "string" }, note: { type: "string" } },
        },
      },
    },
    required: ["city", "stops"],
  },
};

export const TOOL_RESULT = "The plan is saved.";

const trip = JSON.stringify({
  city: "Seoul 서울",
  budget: 85000,
  stops: [
    { time: "09:00", place: "Gyeongbokgung 경복궁", note: "Go early, before the crowds" },
    { time: "12:30", place: "Gwangjang Market", note: "Mung bean pancakes 🥞" },
    { time: "18:00", place: "Han River 한강", note: "Rent a bike for the sunset 🚲" },
  ],
});

/** By the prompt that plays each. */
export const SCRIPTS = new Map<string, Script>([
  [
    "Plan a day in Seoul",
    {
      reasoning: "One day allows three stops. A palace is best early, a market suits lunch, and the river is for dusk.",
      text: "Here is an easy day: a palace, a market and the river. I'll save it as a plan.",
      toolArguments: trip,
      ending: "stop",
    },
  ],
  [
    "Ask me first",
    {
      text: "I have a plan for Busan, and will save it if you allow that.",
      toolArguments: JSON.stringify({ city: "Busan", stops: [{ time: "10:00", place: "Haeundae Beach" }] }),
      approval: "This replaces the plan that you have saved.",
      ending: "stop",
    },
  ],
  ["Answer as JSON", { text: trip, isJson: true, ending: "stop" }],
  [
    "Write HTML in Korean",
    {
      text: '안녕하세요 👋 Here is a greeting:\n\n<h1>환영합니다</h1>\n<img src="wave.png" alt="🌊">\n\nThe page shows it as text, and never as markup.',
      ending: "stop",
    },
  ],
  [
    "Run out of tokens",
    {
      text: "I'll start a plan, but my token limit falls in the middle of it.",
      toolArguments: trip.slice(0, trip.indexOf("pancakes")),
      ending: "limit",
    },
  ],
  ["Fail halfway", { text: "The status was 200 and all seems well, until the provider reports", ending: "error" }],
]);

/** The answer to a tool's result. */
export const AFTER_TOOL: Script = { text: "It is saved. Have a good trip!", ending: "stop" };

export const AFTER_APPROVAL: Script = { ...AFTER_TOOL, hasResult: true };

export const AFTER_DENIAL: Script = { text: "Then I will leave your plan as it is.", ending: "stop" };

export const NO_APPROVALS: Script = {
  text: "It takes a backend to ask for approval. Choose the provider Vercel AI SDK or AG-UI, and press Retry.",
  ending: "stop",
};

export const UNSCRIPTED: Script = {
  text: "I am a script, so I have no answer to that. Try one of the suggestions, or choose your own server to talk to a real model.",
  ending: "stop",
};

/** Cuts text into pieces of a few characters, as a tokenizer might. */
export function fragments(text = ""): string[] {
  return text.match(/.{1,6}/gsu) ?? [];
}

/** A script's usage: its output is counted in fragments. */
export function usageOf({ reasoning, text, toolArguments }: Script): { input: number; output: number } {
  return { input: 24, output: [reasoning, text, toolArguments].flatMap((part) => fragments(part)).length };
}

/** The arguments as an object, for the formats that send a call whole or not at all. */
export function wholeArguments({ toolArguments, ending }: Script): unknown {
  return toolArguments && ending === "stop" ? JSON.parse(toolArguments) : undefined;
}

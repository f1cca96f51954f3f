// What each door or background job is called, and its icon.

const KNOWN = {
  microphone: ["Microphone", "microphone"],
  speaker: ["Microphone", "microphone"],
  meetings: ["Meeting listener", "microphone"],
  meeting: ["Meeting", "microphone"],
  journal: ["Journal", "clock"],
  index: ["Search index", "note"],
  reminders: ["Reminders", "bell"],
  telegram: ["Telegram", "plane"],
  webhook: ["Webhook", "phone"],
  sms: ["SMS", "chat"],
  page: ["This page", "window"],
  terminal: ["Terminal", "terminal"],
  wyoming: ["Home Assistant", "house"],
  ngrok: ["ngrok tunnel", "globe"],
  mcp: ["AI assistant", "chat"],
  system: ["This machine", "terminal"],
  conflicts: ["Sync conflicts", "note"],
  doors: ["Ways in", "phone"],
  actions: ["Mail and calendar", "mail"],
  llm: ["LLM", "chat"],
  vault: ["Vault", "folder"],
};

export function describeDoor(name) {
  const [label, icon] = KNOWN[name] ?? [name.charAt(0).toUpperCase() + name.slice(1), "pulse"];
  return { label, icon };
}

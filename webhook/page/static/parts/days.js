// Days as people say them. The server gives them as YYYY-MM-DD.

const DAY_MS = 86_400_000;
const UNITS = { year: 365, month: 30, week: 7, day: 1 };

// Anything that isn't a day is given back as it is.
export function spellDay(value, options = { dateStyle: "long" }) {
  const day = new Date(/^\d{4}-\d\d-\d\d$/.test(value) ? value : NaN);
  const isReal = day.toJSON()?.startsWith(value);
  return isReal ? day.toLocaleDateString([], { ...options, timeZone: "UTC" }) : value;
}

export function relativeDay(day, today) {
  const days = Math.round((new Date(day) - new Date(today)) / DAY_MS);
  const [unit, size] = Object.entries(UNITS).find(([, size]) => Math.abs(days) >= 2 * size) ?? ["day", 1];
  return new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(Math.trunc(days / size), unit);
}

export function every(days) {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => days % size === 0);
  return days === size ? `Every ${unit}` : `Every ${days / size} ${unit}s`;
}

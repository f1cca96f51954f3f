// Resolves once the owner is signed in: already, by the one-time link in a QR code, or by password.

import { get, post } from "../api.js";
import { fill, h, withCode } from "../dom.js";
import { brand } from "./icons.js";

const ticket = () => location.hash.match(/^#ticket=(.+)/)?.[1];
export const hasTicket = () => Boolean(ticket());

// A link that is opened in a tab which has the page changes only the address.
addEventListener("hashchange", () => hasTicket() && location.reload());

async function redeem(problem) {
  try {
    await post("session", { password: ticket() });
  } catch (error) {
    const again = h("button.choice", { type: "button", onclick: () => location.reload() }, "Try the link again");
    if (error.status !== 401) return fill(problem, h("span", {}, withCode(error.message)), again);
    fill(problem, "That link has been used, or has expired.");
  }
  history.replaceState(null, "", "/");
}

export async function signIn() {
  const problem = h("p.problem", { role: "alert" });
  if (hasTicket()) await redeem(problem);
  const session = await get("session").catch(() => ({ hasLogin: true }));
  if (session.signedIn) return hasTicket() && history.replaceState(null, "", "/");

  const password = h("input", { id: "password", type: "password", autocomplete: "current-password", required: true });
  const command = () => h("code", {}, "inmynotes devices login");
  const fields = [
    h("input", { autocomplete: "username", value: "owner", hidden: true }), // for password managers
    h("label", { for: "password" }, "Password"),
    password,
    problem,
    h("button.primary", {}, "Sign in"),
    h("p.hint", {}, "For a QR code that signs you in, run ", command()),
  ];
  const setUp = h("p.hint", {}, "There is no login yet. To make one, run ", command());
  const form = h(
    "form.sign-in",
    {},
    brand(),
    h("h1", {}, "Your notes, wherever you are"),
    session.hasLogin ? fields : setUp,
  );
  fill(document.body, h("main.doorway", {}, form));
  password.focus();
  await new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      post("session", { password: password.value }).then(resolve, (error) => fill(problem, error.message));
    });
  });
}

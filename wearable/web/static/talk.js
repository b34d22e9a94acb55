export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** Put `text` in the part's status line, which a screen reader speaks. */
export function say(part, text) {
  part.querySelector(".working").textContent = text;
}

/** The message on a page that came back in place of what was asked for. */
export function faultIn(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  return page.querySelector("[role=alert]")?.textContent ?? "The headset refused. Open the page again.";
}

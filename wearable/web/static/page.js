// Progress and live pictures. Every task also works without scripts.

import { faultIn, pause, say } from "./talk.js";
import { upload } from "./upload.js";

const VIEW_FOR = 120_000; // ms; a forgotten tab must not keep watching, or keep the hotspot up
const POLL_FOR = 180_000;

function each(selector, enhance) {
  document.querySelectorAll(selector).forEach(enhance);
}

// A slow form says what it is waiting for, and cannot be sent twice.
each("form[data-wait]", (form) => {
  const button = form.querySelector("button");
  form.addEventListener("submit", (event) => {
    if (button.ariaDisabled) return event.preventDefault();
    button.ariaDisabled = "true";
    say(form, form.dataset.wait);
  });
  addEventListener("pageshow", () => {
    button.ariaDisabled = null;
    say(form, "");
  });
});

each("form[data-download]", (form) => {
  form.addEventListener("submit", () => say(form, form.dataset.download));
});

each("form[data-upload]", upload);

// Waits for an address to answer 200 instead of 204.
each("[data-poll]", async (part) => {
  const end = performance.now() + POLL_FOR;
  while (performance.now() < end) {
    await pause(700);
    const reply = await fetch(part.dataset.poll).catch(() => null);
    if (reply?.status !== 200) continue;
    if ("reload" in part.dataset) return location.reload();
    part.querySelector("[data-until]").hidden = true;
    part.querySelector("[data-then]").hidden = false;
    return;
  }
});

each("[data-live]", (part) => {
  const [image, button] = [part.querySelector("img"), part.querySelector("button")];
  let viewing = null;

  function stop(why) {
    viewing = null;
    image.hidden = true;
    button.textContent = "Start the live view";
    say(part, why);
  }

  async function watch() {
    const mine = (viewing = { end: performance.now() + VIEW_FOR });
    button.textContent = "Stop the live view";
    say(part, "");
    while (performance.now() < mine.end && !document.hidden) {
      const reply = await fetch(part.dataset.live);
      const body = await reply.blob();
      if (viewing !== mine) return;
      if (body.type !== "image/jpeg") return stop(faultIn(await body.text()));
      URL.revokeObjectURL(image.src);
      image.src = URL.createObjectURL(body);
      image.hidden = false;
      await pause(200);
      if (viewing !== mine) return;
    }
    stop("The live view stopped by itself.");
  }

  button.hidden = false;
  button.addEventListener("click", () => {
    if (viewing) stop("");
    else watch().catch(() => stop("The connection to the headset was lost."));
  });
});

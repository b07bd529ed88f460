"use strict";
const pause = document.getElementById("pause"), lost = document.getElementById("lost");
const isPaused = () => pause.ariaPressed == "true";
pause.addEventListener("click", () => {
  pause.ariaPressed = String(!isPaused());
  pause.textContent = isPaused() ? "Paused" : "Pause";
});

// The program draws the whole page, and the parts that differ are swapped in. One in which text is selected waits.
async function update() {
  const reply = await fetch(location.href, {signal: AbortSignal.timeout(30000)});
  if (!reply.ok) throw new Error(reply.statusText);
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html"), selection = getSelection();
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id), grid = part.querySelector(".grid");
    if (isPaused() || part.isEqualNode(next) || !selection.isCollapsed && selection.containsNode(part, true)) continue;
    const left = grid?.scrollLeft, hadFocus = grid == document.activeElement;
    part.replaceWith(next);
    next.querySelector(".grid")?.scrollTo(left, 0);
    if (hadFocus) next.querySelector(".grid")?.focus({preventScroll: true});
  }
}

(async () => {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, document.body.dataset.refresh));
    if (!isPaused()) lost.hidden = await update().then(() => true, () => false);
  }
})();

// Plays the first sample, and posts the canvas to the test every half second. It posts any error too.
go.argv = ["samples", "--count", "300"];
const fail = what => fetch("/error", { method: "POST", body: String(what) });
addEventListener("error", event => fail(event.message));
addEventListener("unhandledrejection", event => fail(event.reason));
go.exit = status => fail("the program ended with status " + status);

setInterval(() => {
  const canvas = document.querySelector("canvas");
  if (!canvas) return;
  const press = type => canvas.dispatchEvent(new KeyboardEvent(type, { code: "Digit1", key: "1", bubbles: true }));
  press("keydown");
  setTimeout(() => press("keyup"), 250);
  // WebGL keeps a frame only until it is shown, so it is read just after the game has drawn it.
  requestAnimationFrame(() => canvas.toBlob(png => png && fetch("/frame", { method: "POST", body: png })));
}, 500);

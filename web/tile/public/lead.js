// The gateway is on the host name that the dashboard was opened by. It cannot be framed, so from a frame it takes a tap.
fetch("gateway.json").then((answer) => answer.json()).then((/** @type {{ origin: string, port: string }} */ { origin, port }) => {
  const address = origin || `https://${location.hostname}:${port}`;
  document.querySelector("a")?.setAttribute("href", address);
  if (window.self === window.top) location.replace(address);
});

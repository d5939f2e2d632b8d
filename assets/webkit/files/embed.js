// Inside the dashboard's frame, an app paints no canvas and no brand of its own.
document.documentElement.classList.toggle("archy-embedded", window.self !== window.top);

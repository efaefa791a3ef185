// Python takes some seconds to start, and JupyterLab says so only in its status bar.
const sign = document.body.appendChild(document.createElement("div"));
sign.setAttribute("role", "status");
sign.style.cssText = `position:fixed;bottom:40px;right:24px;z-index:9999;padding:8px 14px;
  font:14px sans-serif;color:#111;background:#ffe08a;border:1px solid #b36b00`;
sign.textContent = words.starting;
sign.hidden = true;
const started = new WeakSet();
setInterval(() => {
  const kernel = app.shell.currentWidget?.sessionContext?.session?.kernel;
  kernel?.info.then(() => started.add(kernel));
  sign.hidden = !kernel || (started.has(kernel) && !kernel.status.includes("starting"));
}, 250);

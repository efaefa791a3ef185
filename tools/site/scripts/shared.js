// What the other scripts use. This one comes first, and is not in a block of its own.
while (!window.jupyterapp) await new Promise(done => setTimeout(done, 10));
const app = window.jupyterapp;
const contents = app.serviceManager.contents;
const { words } = edition;

function openNotebooks() {
  return [...app.shell.widgets("main")].filter(widget => widget.context?.path.endsWith(".ipynb") && widget.sessionContext);
}

// Call this once for each notebook that is open, or is opened later.
function forEachNotebook(callback) {
  const seen = new WeakSet();
  const look = () => {
    for (const notebook of openNotebooks().filter(each => !seen.has(each))) {
      seen.add(notebook);
      callback(notebook);
    }
  };
  app.shell.layoutModified.connect(look);
  app.shell.currentChanged.connect(look);
  look();
}

// Call this with each Python that a notebook gets.
function forEachKernel(callback) {
  forEachNotebook(({ sessionContext }) => {
    const look = kernel => kernel && callback(kernel);
    sessionContext.kernelChanged.connect((_, change) => look(change.newValue));
    look(sessionContext.session?.kernel);
  });
}

const folderOf = path => path.split("/").slice(0, -1).join("/");
const listing = async folder => (await contents.get(folder, { content: true })).content;

// By the folder's listing, since a file that could not be read must not be taken for a missing one.
async function exists(path) {
  if (!path) return true;
  return (await exists(folderOf(path))) && (await listing(folderOf(path))).some(entry => entry.path === path);
}

async function saveWithFolders(path, model) {
  if (!(await exists(folderOf(path)))) await saveWithFolders(folderOf(path), { type: "directory", format: "json" });
  await contents.save(path, model);
}

const notices = document.body.appendChild(document.createElement("div"));
notices.style.cssText = "position:fixed;bottom:40px;right:24px;z-index:9999;max-width:min(420px,85vw)";

// A yellow box in the corner, which is hidden at first. The parts are texts or elements.
function newNotice(...parts) {
  const notice = notices.appendChild(document.createElement("div"));
  notice.setAttribute("role", "status");
  notice.style.cssText = `margin-top:6px;padding:8px 14px;font:14px sans-serif;color:#111;
    background:#ffe08a;border:1px solid #b36b00`;
  notice.append(...parts);
  notice.hidden = true;
  return notice;
}

function noticeButton(label, onclick) {
  const button = Object.assign(document.createElement("button"), { textContent: label, onclick });
  button.style.marginLeft = "8px";
  return button;
}

// A notice that stays until it is closed.
function tell(text) {
  const notice = newNotice(text, noticeButton(words.close, () => notice.remove()));
  notice.hidden = false;
}

// Send the learner's files to a kernel that cannot see them, as it cannot without a service worker.
// Also save the files that its cells write. minitok/course/browser/mirror.py is the kernel's half.
const writtenFiles = new BroadcastChannel(`written ${Math.random()}`);
let saving = Promise.resolve();
writtenFiles.onmessage = ({ data }) => {
  const [path, content] = JSON.parse(data);
  saving = saving
    .then(() => saveWithFolders(path, { type: "file", format: "base64", content }))
    .catch(error => tell(`${words.notSaved.replace("{path}", path)} (${error})`));
};

async function filesIn(folder) {
  const { content } = await contents.get(folder, { content: true });
  const found = content.map(entry => (entry.type === "directory" ? filesIn(entry.path) : entry));
  return (await Promise.all(found)).flat();
}

async function asBase64(path) {
  const { content, format } = await contents.get(path, { content: true });
  if (format === "base64") return content;
  const blob = new Blob([format === "json" ? JSON.stringify(content) : content]);
  const reader = new FileReader();
  await new Promise(done => { reader.onload = done; reader.readAsDataURL(blob); });
  return reader.result.split(",")[1] ?? "";
}

// The kernel says when each of its copies was saved. Reply with the times of all the files, and the
// contents of those that have changed.
function replyOnce(channel) {
  channel.onmessage = async ({ data }) => {
    const copiedTimes = JSON.parse(data);
    await saving;
    const files = await filesIn("");
    const savedTimes = files.map(file => [file.path, file.last_modified]);
    const changed = files.filter(file => copiedTimes[file.path] !== file.last_modified);
    const changedFiles = await Promise.all(changed.map(async file => [file.path, await asBase64(file.path)]));
    channel.postMessage(JSON.stringify([savedTimes, changedFiles].map(Object.fromEntries)));
    channel.close();
  };
}

function syncBeforeEachCell(session, kernel) {
  if (!kernel) return;
  const execute = kernel.requestExecute.bind(kernel);
  kernel.requestExecute = (...request) => {
    const channelName = `files ${Math.random()}`;
    const notebookFolder = session.path.replace(/[^/]*$/, "");
    const module = "__import__('minitok.course.browser.mirror', fromlist='sync_files')";
    replyOnce(new BroadcastChannel(channelName));
    const code = `await ${module}.sync_files(*${JSON.stringify([channelName, writtenFiles.name, notebookFolder])})`;
    execute({ code, silent: true, store_history: false });
    return execute(...request);
  };
}

if (!navigator.serviceWorker) {
  const sessions = app.serviceManager.sessions;
  const connectTo = sessions.connectTo.bind(sessions);
  sessions.connectTo = options => {
    const session = connectTo(options);
    syncBeforeEachCell(session, session.kernel);
    session.kernelChanged.connect((_, change) => syncBeforeEachCell(session, change.newValue));
    return session;
  };
}

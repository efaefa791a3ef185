// The page's half of minitok/course/browser/mirror.py.
const contents = app.serviceManager.contents;

async function filesIn(folder) {
  const { content } = await contents.get(folder, { content: true });
  const found = content.map(each => (each.type === "directory" ? filesIn(each.path) : each));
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

function answer(channel) {
  channel.onmessage = async ({ data }) => {
    const known = JSON.parse(data), files = await filesIn("");
    const changed = files.filter(each => known[each.path] !== each.last_modified);
    const read = await Promise.all(changed.map(async each => [each.path, await asBase64(each.path)]));
    const saved = files.map(each => [each.path, each.last_modified]);
    channel.postMessage(JSON.stringify([saved, read].map(Object.fromEntries)));
    channel.close();
  };
}

if (!navigator.serviceWorker) {
  const sessions = app.serviceManager.sessions, connectTo = sessions.connectTo;
  const bringingFiles = session => {
    const wrap = kernel => {
      if (!kernel) return;
      const execute = kernel.requestExecute.bind(kernel);
      kernel.requestExecute = (...request) => {
        const name = `files ${Math.random()}`, folder = session.path.replace(/[^/]*$/, "");
        const module = "__import__('minitok.course.browser.mirror', fromlist='bring')";
        answer(new BroadcastChannel(name));
        const code = `await ${module}.bring(*${JSON.stringify([name, folder])})`;
        execute({ code, silent: true, store_history: false });
        return execute(...request);
      };
    };
    wrap(session.kernel);
    session.kernelChanged.connect((_, change) => wrap(change.newValue));
    return session;
  };
  sessions.connectTo = options => bringingFiles(connectTo.call(sessions, options));
}

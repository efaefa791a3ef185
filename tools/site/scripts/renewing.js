// A notebook that has been saved in this browser hides the site's. Say when the site's is newer, and
// write the files that `update` and `reset` send: see minitok/course/commands/in_browser.py.
const YOUR_WORK = "your_work.ipynb";
const isOutdated = (path, stamp) => path in edition.stamps && stamp?.generated !== edition.stamps[path];

const openYourWork = () => app.commands.execute("docmanager:open", { path: YOUR_WORK });
const notice = newNotice(words.newerCourse, noticeButton(YOUR_WORK, openYourWork));
setInterval(() => {
  const context = app.shell.currentWidget?.context;
  notice.hidden = !context?.isReady || !isOutdated(context.path, context.model.getMetadata?.("minitok"));
}, 500);

async function makeFoldersFor(path) {
  const parts = path.split("/");
  for (let depth = 1; depth < parts.length; depth++) {
    const folder = parts.slice(0, depth).join("/");
    await contents.get(folder, { content: false }).catch(() => contents.save(folder, { type: "directory", format: "json" }));
  }
}

// `files` has each path's text, in the order in which to write them. A null deletes the file.
async function write(files) {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) {
      for (const notebook of openNotebooks().filter(each => each.context.path === path)) notebook.dispose();
      await contents.delete(path);
      continue;
    }
    await makeFoldersFor(path);
    await contents.save(path, { type: "file", format: "text", content: text });
    await Promise.all(openNotebooks().filter(each => each.context.path === path).map(each => each.context.revert()));
  }
}

forEachKernel(kernel => {
  kernel.registerCommTarget("minitok files", (_, message) => {
    write(message.content.data).catch(error => tell(`${words.notWritten} ${error}`));
  });
});

// This notebook is where one updates, so it cannot wait to be updated.
app.serviceManager.ready.then(async () => {
  const { content } = await contents.get(YOUR_WORK, { content: true, format: "json" });
  if (isOutdated(YOUR_WORK, content.metadata.minitok)) {
    const newer = await (await fetch(`../files/${YOUR_WORK}`, { cache: "no-cache" })).text();
    await write({ [`earlier/${Date.now()}_${YOUR_WORK}`]: JSON.stringify(content), [YOUR_WORK]: newer });
  }
});

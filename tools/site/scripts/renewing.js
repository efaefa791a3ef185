// A notebook that has been saved in this browser hides the site's. Say when the site's is newer, and
// write the files that `update` and `reset` send: see minitok/course/commands/in_browser.py.
const YOUR_WORK = "your_work.ipynb";
const BACKUPS = "earlier";
const UNFINISHED = "unfinished"; // as in minitok/course/workspace/backups.py
const isOutdated = (path, stamp) => path in edition.stamps && stamp?.generated !== edition.stamps[path];

const openYourWork = () => app.commands.execute("docmanager:open", { path: YOUR_WORK });
const notice = newNotice(words.newerCourse, noticeButton(YOUR_WORK, openYourWork));
const unfinishedNotice = newNotice(words.unfinishedUpdate, noticeButton(YOUR_WORK, openYourWork));
setInterval(() => {
  const context = app.shell.currentWidget?.context;
  notice.hidden = !context?.isReady || !isOutdated(context.path, context.model.getMetadata?.("minitok"));
}, 500);

const opened = path => openNotebooks().filter(each => each.context.path === path);
const saveText = (path, content) => saveWithFolders(path, { type: "file", format: "text", content });

async function unusedBackupFolder() {
  const now = new Date();
  const localTime = new Date(now - 60_000 * now.getTimezoneOffset()).toISOString();
  const minute = localTime.slice(0, 16).replace("T", "_").replace(":", "");
  const folder = `${BACKUPS}/${minute}_${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  return (await exists(folder)) ? unusedBackupFolder() : folder;
}

// Copy the files that are about to change into a new folder, and return it, or "" if none will.
// The page does this, because the kernel's copy of a file may be older than what has been typed.
async function backUp(files) {
  let backup = "";
  for (const [path, text] of Object.entries(files)) {
    for (const { context } of opened(path)) if (context.model.dirty) await context.save();
    if (!(await exists(path))) continue;
    const { type, format, content } = await contents.get(path, { content: true });
    if (content === text) continue; // as after the first click of a double click
    backup ||= await unusedBackupFolder();
    await saveWithFolders(`${backup}/${path}`, { type, format, content });
  }
  return backup;
}

async function unfinishedMarkers() {
  const markers = [];
  for (const { path, type } of (await exists(BACKUPS)) ? await listing(BACKUPS) : []) {
    if (type === "directory" && (await exists(`${path}/${UNFINISHED}`))) markers.push(`${path}/${UNFINISHED}`);
  }
  return markers;
}

async function write(files) {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) {
      for (const notebook of opened(path)) notebook.dispose();
      await contents.delete(path);
    } else {
      await saveText(path, text);
      await Promise.all(opened(path).map(each => each.context.revert()));
    }
  }
}

// `files` has each notebook's text, or null to delete it. Return the backup's folder.
// An update moves cells between notebooks, so its backup is marked until all of them are written.
// `markers` are those of earlier updates that this one finishes.
async function replace({ files, isUpdate, markers }) {
  const backup = await backUp(files);
  const ownMarkers = isUpdate && backup ? [`${backup}/${UNFINISHED}`] : [];
  for (const marker of ownMarkers) await saveText(marker, "");
  await write(files);
  for (const marker of [...markers, ...ownMarkers]) await contents.delete(marker);
  if (isUpdate) unfinishedNotice.hidden = true;
  return backup;
}

let latest = Promise.resolve();
const inTurn = step => (latest = latest.then(step, step));

forEachKernel(kernel => {
  kernel.registerCommTarget("minitok files", (comm, message) => {
    inTurn(() => replace(message.content.data)).then(
      backup => comm.send({ backup }),
      error => comm.send({ error: String(error) }),
    );
  });
});

// This notebook is where one updates, so it cannot wait to be updated.
async function updateYourWork() {
  const { content } = await contents.get(YOUR_WORK, { content: true, format: "json" });
  if (isOutdated(YOUR_WORK, content.metadata.minitok)) {
    const newer = await (await fetch(`../files/${YOUR_WORK}`, { cache: "no-cache" })).text();
    await replace({ files: { [YOUR_WORK]: newer }, isUpdate: false, markers: [] });
  }
}

app.serviceManager.ready.then(async () => {
  await inTurn(updateYourWork).catch(error => tell(`${YOUR_WORK}: ${error}`));
  unfinishedNotice.hidden = (await unfinishedMarkers()).length === 0;
});

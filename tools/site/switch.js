// A link to the same notebook in each other language, which has its own copies of the files.
for (const [name, way] of Object.entries(words.editions)) {
  const link = document.body.appendChild(document.createElement("a"));
  link.style.cssText = "position:fixed;top:5px;right:14px;z-index:999;font:14px sans-serif;color:#1976d2";
  link.textContent = name;
  link.href = `../../${way}live/lab/index.html`;
  link.onclick = () => {
    const path = app.shell.currentWidget?.context?.path ?? "";
    if (/^\w+\/\d\d_\w+\.ipynb$/.test(path)) link.search = `?path=${path}`;
  };
}

// No tabs are restored, since each would start a Python. So the address names the current one.
app.shell.currentChanged.connect(() => {
  const path = app.shell.currentWidget?.context?.path;
  if (path) setTimeout(() => history.replaceState(null, "", `?${new URLSearchParams({ path })}`), 500);
});

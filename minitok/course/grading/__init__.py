"""The steps of `minitok grade`.

`submissions` finds the files, and `learners` says whose each is. `contents` reads what a notebook
holds, and `marking` grades it: `processes` starts a Python for it, with a throwaway `home`.
There `running` runs its cells in a `shell`, and checks its answers. `results` adds the marks up,
for `spreadsheets` and `letters`.
"""

"""What the site's build downloads beyond the course's own files, with the SHA-256 of each."""

PYODIDE_VERSION = "314.0.8"  # the version that jupyterlite-pyodide-kernel is made for
PYODIDE = f"pyodide@{PYODIDE_VERSION}"  # from npm; the others come from pip
MICROPIP = "micropip==0.11.1"
NUMPY = "numpy==2.6.0rc1"  # the first with a wheel for Pyodide
RPDS = "rpds-py==2026.12.2"  # the one compiled package that nbformat needs

PACKAGES = {
    PYODIDE: "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    MICROPIP: "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3",
    NUMPY: "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    RPDS: "6fc6708368acfc35278c267228c1276ad9de9e00dcc4900771984c2a4bf6f7fd",
    # The source archive of the version in constraints.txt.
    "regex==2026.12.23": "eb23d2a9bb8380da2fd1020325c225f4d1131e748e965fce793b84b6b002fbbd",
}
# Each model's README.md, at the commit that the course pins.
MODEL_CARDS = {
    "GPT-2": "0fcd631078093c2aa1d93438b898320b8a1167784e2a1ab37b8016e9de8b3c2e",
    "RoBERTa": "139c5c5c8d734a8841928308cf7f083018aa5cc49f903c5199e3f1563b3ded51",
    "BERT": "9187b6018ea0010d884e78e098e328faa1b88b301570d0cce606bb35e4067e17",
    "T5": "6559de584e57caf42cd2c77a23bb31d5bd28c5aa9995ee1d967b510acd88d410",
    "XLM-R": "bec9f2cd81f7396a64ee474145117d81139906443a21480cbe4993c97cb499aa",
    "SmolLM2": "4f97533ad95b1b2fea15fbc075c01b94578ebdd7c8138888fa43fa3abd530dc4",
}

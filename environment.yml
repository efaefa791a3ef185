# The same course from conda-forge: micromamba create -f environment.yml
name: minitok
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.16
  - pip
  - pip:
      - -c constraints.txt
      - -e .[course,test,slides,book]

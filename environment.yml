# Everything that mcsa needs but libcsv, for people without apt or root. See docs/installing.md.
name: mcsa
channels:
  - conda-forge
  - nodefaults
variables:
  PYTHON: python3
dependencies:
  - gcc >=11
  - conda-gcc-specs
  - binutils
  - sysroot_linux-64 >=2.34 # sysroot_linux-aarch64 on Arm
  - make >=4.3
  - gsl >=2.7
  - sleef >=3.5
  - jansson
  - libflint
  - libzip
  # The figures and the book. `make pdf` also needs a TeX Live: texlive-core has no LaTeX packages.
  - gnuplot >=5.4
  - pandoc >=2.9.2
  - fontconfig
  - mscorefonts
  - font-ttf-dejavu
  # Grading
  - python >=3.10
  - numpy
  - ipython
  - bubblewrap
  # The tests
  - cmocka
  - gxx
  - pkg-config
  - patch
  - poppler

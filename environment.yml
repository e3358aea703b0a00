# Everything that the build and the tests need, without root. See docs/install.md.
name: holdcheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  # The generator and its runtime must be of one version.
  - antlr =4.13.1
  - antlr-cpp-runtime =4.13.1
  - catch2 >=3
  - cli11
  - fmt
  - libboost-devel
  - nlohmann_json
  - pcre2
  - pugixml
  - yaml-cpp
  # The solver that `diff` and `for-all` tests run.
  - z3-solver
  - zlib
  - zstd
  # For the tests of the CI recipes.
  - curl
  - git

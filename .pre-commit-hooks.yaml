# The plain hooks fetch or build holdcheck on first use; the -system ones run the one on PATH. See docs/ci.md.
- id: holdcheck-lint
  name: holdcheck lint
  description: Find faults in HTCondor policies, wherever they are written
  language: script
  entry: packaging/pre-commit.sh lint --detect
  types: [text]
  require_serial: true

- id: holdcheck-test
  name: holdcheck test
  description: Run the policy tests, *.test.yaml
  language: script
  entry: packaging/pre-commit.sh test
  pass_filenames: false
  always_run: true

- id: holdcheck-lint-system
  name: holdcheck lint
  description: Find faults in HTCondor policies, wherever they are written, with an installed holdcheck
  language: system
  entry: holdcheck lint --detect
  types: [text]
  require_serial: true

- id: holdcheck-test-system
  name: holdcheck test
  description: Run the policy tests, *.test.yaml, with an installed holdcheck
  language: system
  entry: holdcheck test
  pass_filenames: false
  always_run: true

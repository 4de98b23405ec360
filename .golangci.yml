version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - revive
    - testifylint
    - unconvert
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
    testifylint:
      disable:
        - float-compare # ports and simulations are compared bit for bit
  exclusions:
    presets:
      - std-error-handling
    rules:
      - linters: [unused] # the bridge finds the field by its type
        text: field link is unused
      - linters: [revive, unused] # what the port writes, kept for its benchmarks
        path: tests/portbench/.*(ported|hybrid|full)/

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

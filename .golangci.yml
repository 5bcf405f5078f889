version: "2"
run:
  tests: true
  build-tags: [ci, release]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    depguard:
      rules:
        toolkit-only-in-desktop:
          files: ["$all", "!$test", "!**/app/internal/desktop/**"]
          deny:
            - { pkg: fyne.io, desc: only app/internal/desktop may import Fyne }
            - { pkg: github.com/go-gl, desc: only app/internal/desktop may import GLFW }
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: indent-error-flow
        - name: unreachable-code
        - name: redefines-builtin-id
    staticcheck:
      # Errors that players read are whole sentences.
      checks: [all, -ST1005]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

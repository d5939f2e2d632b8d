version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    misspell:
      ignore-rules: [colour, behaviour]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point one way; see docs/architecture.md.
      rules:
        front-ends-use-the-client:
          files: ["**/gui/**", "**/dashboards/**", "${base-path}/web/**", "${base-path}/main.go", "**/cmd/archy/**", "!**/cmd/archy/services.go", "!**/cmd/archy/owner.go", "!$test"]
          deny:
            - { pkg: "archipelago-terminal/helper$", desc: front ends call helper/client }
            - { pkg: archipelago-terminal/api/bus, desc: front ends call helper/client }
            - { pkg: archipelago-terminal/helper/store, desc: only the helper opens the database }
            - { pkg: archipelago-terminal/sessions, desc: front ends call helper/client }
            - { pkg: archipelago-terminal/backup, desc: front ends call helper/client }
            - { pkg: "archipelago-terminal/setup$", desc: front ends call helper/client }
            - { pkg: "archipelago-terminal/runs$", desc: front ends call helper/client }
            - { pkg: archipelago-terminal/runs/ledger, desc: front ends call helper/client }
            - { pkg: archipelago-terminal/agents/, desc: front ends call helper/client }
            - { pkg: archipelago-terminal/owner, desc: front ends call helper/client }
            - { pkg: archipelago-terminal/apps/workshop, desc: front ends call helper/client }
        only-the-window-uses-fyne:
          files: ["**/helper/**", "**/sessions/**", "**/cmd/archy/**", "${base-path}/backup/**", "**/assets/**", "**/terminal/*/**", "**/setup/**", "**/agents/**", "**/owner/**", "${base-path}/runs/**", "**/apps/**", "**/skills/**", "${base-path}/web/**"]
          deny:
            - { pkg: fyne.io, desc: only the window's packages know the toolkit }
            - { pkg: archipelago-terminal/gui, desc: nothing imports a front end }
        domains-know-no-client:
          files: ["${base-path}/backup/**", "**/sessions/**", "**/terminal/**", "**/setup/**", "**/agents/**", "**/owner/**", "${base-path}/runs/**", "**/apps/**", "**/skills/**", "!$test"]
          deny:
            - { pkg: "archipelago-terminal/helper$", desc: the helper calls the domain packages }
            - { pkg: archipelago-terminal/helper/client, desc: the client is for front ends }
            - { pkg: archipelago-terminal/gui, desc: nothing imports a front end }
        leaves:
          files: ["**/helper/wire/**", "**/helper/store/**", "**/setup/catalog/**", "!$test"]
          deny:
            - { pkg: archipelago-terminal/, desc: these import nothing of ours }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [archipelago-terminal]

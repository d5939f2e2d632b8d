# Written by Archipelago Terminal. A config.yml of your own takes its place.
disableStartupPopups: true
update:
  method: never
gui:
  theme:
    activeBorderColor: ["{{.Color.Accent}}", bold]
    inactiveBorderColor: ["{{index .Terminal.ANSI 8}}"]
    optionsTextColor: ["{{.Color.AccentText}}"]
    selectedLineBgColor: ["{{index .Terminal.ANSI 0}}"]

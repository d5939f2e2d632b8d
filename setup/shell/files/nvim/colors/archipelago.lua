-- Written by Archipelago Terminal. Your own configuration can use it too: colorscheme archipelago
vim.cmd("highlight clear")
vim.o.background = "dark"
vim.g.colors_name = "archipelago"

local text, accent = "{{.Terminal.Foreground}}", "{{.Color.Accent}}"
local panel, faint = "{{index .Terminal.ANSI 0}}", "{{index .Terminal.ANSI 8}}"
local red, green, yellow = "{{index .Terminal.ANSI 1}}", "{{index .Terminal.ANSI 2}}", "{{index .Terminal.ANSI 3}}"
local blue, purple, cyan = "{{index .Terminal.ANSI 4}}", "{{index .Terminal.ANSI 5}}", "{{index .Terminal.ANSI 6}}"

for group, style in pairs({
  Normal = { fg = text }, NonText = { fg = faint }, LineNr = { fg = faint }, SignColumn = {},
  CursorLine = { bg = "{{.Color.Menu}}" }, CursorLineNr = { fg = accent }, Visual = { bg = "{{.Color.BackdropGlow}}" },
  Search = { fg = "{{.Color.OnBrand}}", bg = accent }, MatchParen = { fg = accent, bold = true },
  StatusLine = { fg = text, bg = panel }, StatusLineNC = { fg = faint, bg = panel }, WinSeparator = { fg = panel },
  Pmenu = { fg = text, bg = panel }, PmenuSel = { fg = accent, bg = panel, bold = true }, NormalFloat = { fg = text, bg = panel },
  Title = { fg = accent, bold = true }, Directory = { fg = blue }, ErrorMsg = { fg = red }, WarningMsg = { fg = yellow },
  Comment = { fg = faint, italic = true }, String = { fg = green }, Constant = { fg = yellow }, Identifier = { fg = text },
  Function = { fg = blue }, Statement = { fg = accent }, PreProc = { fg = purple }, Type = { fg = cyan }, Special = { fg = purple },
  DiffAdd = { fg = green, bg = panel }, DiffDelete = { fg = red }, DiffChange = { bg = panel }, DiffText = { fg = yellow, bg = panel },
}) do
  vim.api.nvim_set_hl(0, group, style)
end

-- Written by Archipelago Terminal. It applies only while you have no init.lua or init.vim.
if vim.env.MYVIMRC or vim.g.colors_name then
  return
end

for option, value in pairs({
  number = true, cursorline = true, scrolloff = 4, mouse = "a", confirm = true, undofile = true,
  ignorecase = true, smartcase = true, expandtab = true, shiftwidth = 2, splitright = true, splitbelow = true,
}) do
  vim.o[option] = value
end

if vim.env.COLORTERM == "truecolor" then
  vim.o.termguicolors = true
  vim.cmd("colorscheme archipelago")
end

-- An agent beside the editor changes files that are open in it.
vim.api.nvim_create_autocmd({ "FocusGained", "BufEnter" }, { command = "silent! checktime" })

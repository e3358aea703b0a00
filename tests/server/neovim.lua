-- Drives `holdcheck server` with Neovim's own client. Prints `ok`, or what went wrong.
local function run()
  vim.cmd('edit job.sub')
  vim.api.nvim_buf_set_lines(0, 0, -1, false, {
    'executable = work',
    'limit = 2 * 1024',
    'periodic_hold = Owner != "é😀" && MemoryUsge > $(limit)',
    'queue',
  })
  local status
  local id = vim.lsp.start_client({
    name = 'holdcheck',
    cmd = { 'holdcheck', 'server' },
    on_exit = function(code) status = code end,
  })
  vim.lsp.buf_attach_client(0, id)
  local client = vim.lsp.get_client_by_id(id)

  local function await(what, condition) assert(vim.wait(60000, condition, 10), 'no ' .. what) end
  local function misspelling()
    return vim.tbl_filter(function(found) return found.code == 'unknown-attribute' end, vim.diagnostic.get(0))[1]
  end
  local function ask(method, word)
    vim.fn.cursor(3, 1)
    vim.fn.search(word)
    local parameters = vim.lsp.util.make_position_params(0, client.offset_encoding)
    parameters.range = { start = parameters.position, ['end'] = parameters.position }
    parameters.context = { diagnostics = {} }
    return vim.lsp.buf_request_sync(0, 'textDocument/' .. method, parameters, 60000)[id].result
  end

  await('finding', misspelling)
  assert(misspelling().lnum == 2 and misspelling().col == 37, vim.inspect(misspelling()))
  assert(ask('hover', 'limit').contents.value:find('2 * 1024', 1, true), 'hover')
  assert(ask('definition', 'limit').range.start.line == 1, 'definition')
  assert(#vim.tbl_filter(function(item) return item.label == 'MemoryUsage' end, ask('completion', 'Memory')) == 1)

  vim.lsp.util.apply_workspace_edit(ask('codeAction', 'Memory')[1].edit, client.offset_encoding)
  assert(vim.fn.getline(3) == 'periodic_hold = Owner != "é😀" && MemoryUsage > $(limit)', vim.fn.getline(3))
  await('end to the finding', function() return not misspelling() end)

  vim.lsp.stop_client(id)
  await('exit', function() return status end)
  assert(status == 0, 'exit status ' .. status)
end

local passed, failure = pcall(run)
io.stdout:write(passed and 'ok' or tostring(failure))
vim.cmd('qall!')

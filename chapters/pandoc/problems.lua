-- Drift between the text and the code. All of it is reported before the build stops.
local files = require "files"

local problems = {}
local found = pandoc.List()

-- "file:line" of the first place where the prose has this text, not as part of a longer name.
function problems.locate(text)
    local pattern = text:gsub("%p", "%%%0") .. "[^%w-]"
    for _, path in ipairs(PANDOC_STATE.input_files) do
        local prose = files.read(path) .. "\n"
        local at = prose:find(pattern)
        if at then
            return path .. ":" .. select(2, prose:sub(1, at):gsub("\n", "")) + 1
        end
    end
    return "book"
end

function problems.at(place, message, ...)
    local problem = place .. ": " .. message:format(...)
    if not found:includes(problem) then
        found:insert(problem)
    end
end

function problems.near(text, ...)
    problems.at(problems.locate(text), ...)
end

function problems.stop_if_any()
    if #found > 0 then
        io.stderr:write(table.concat(found, "\n"), "\n")
        os.exit(1)
    end
end

return problems

-- {{owner.name}} quotes a number from this run, to three significant digits. {{owner.name:5}} asks
-- for five, and {{owner.name:%}} for a percentage. The owner is a claim, which offers the numbers
-- that its check noted; `run`, the whole report; or one of the outside runs.
local files = require "files"
local format = require "format"
local problems = require "problems"

local function look_up(book, path)
    local owner, rest = path:match("^([^.]*)(.*)")
    local value = owner == "run" and book.run or book.claims[owner] and book.claims[owner].numbers
        or files.json(("%s/evidence/outside/%s.json"):format(book.build, owner))
    for key in rest:gmatch("[^.]+") do
        if type(value) ~= "table" then
            return nil
        end
        value = value[tonumber(key) or key]
    end
    return value
end

local function quote(book, placeholder)
    local path, style = placeholder:match("^{{([^:]*):?([1-9%%]?)}}$")
    local value = path and look_up(book, path)
    if type(value) == "string" then
        return value
    elseif type(value) ~= "number" then
        problems.near(placeholder, "this run has no number %s", placeholder)
    elseif style == "%" then
        return format.number(100 * value) .. "%"
    else
        return format.number(value, tonumber(style))
    end
end

-- Parameters are round. A number such as 0.317 or 21.9 was measured; 2.13 is an equation.
local function refuse_typed(text)
    for typed in text:gmatch("%d+%.%d+") do
        if #typed:gsub("%.", ""):gsub("^0+", "") >= 3 and not typed:find("^%d%.%d%d$") then
            problems.near(typed, "%s looks measured: quote it from the run", typed)
        end
    end
end

return function(book)
    return {
        Math = function(formula)
            refuse_typed(formula.text)
            for placeholder in formula.text:gmatch("{{[%w-]+%.%a.-}}") do
                problems.near(placeholder, "put %s outside the dollars", placeholder)
            end
        end,
        Str = function(word)
            refuse_typed(word.text)
            return pandoc.Str((word.text:gsub("{{[^}]*}?}?", function(placeholder)
                return quote(book, placeholder)
            end)))
        end,
    }
end

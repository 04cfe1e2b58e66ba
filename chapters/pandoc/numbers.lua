-- {{owner.name}} quotes a number from this run, to three significant digits. {{owner.name:5}} asks
-- for five, and {{owner.name:%}} for a percentage. The owner is a claim, which offers the numbers
-- that its check noted; `run`, the whole report; or one of the outside runs.
-- {{0.618}} is just that number, for a parameter that looks measured.
local format = require "format"
local problems = require "problems"

local GIVEN = "{{(%d+%.%d+)}}"

local function look_up(book, path)
    local owner, rest = path:match("^([^.]*)(.*)")
    local value = owner == "run" and book.run or book.claims[owner] and book.claims[owner].numbers
        or book.outside(owner)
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

-- Parameters are round, as 0.025 is, or fall short of 1 by something round, as 0.995 does, or end
-- in quarters, as 0.125 does. A number such as 0.317 or 21.9 was measured; 2.13 is an equation.
local function looks_measured(typed)
    local digits = typed:gsub("^0%.9+", ""):gsub("%.", ""):gsub("^0+", "")
    return #digits >= 3 and not typed:find("^%d%.%d%d$") and not typed:find("%.%d*[27]5$")
        and not typed:find("%.[05]$")
end

local function refuse_typed(text)
    for typed in text:gsub(GIVEN, ""):gmatch("%d+%.%d+") do
        if looks_measured(typed) then
            problems.near(typed, "%s looks measured: quote it from the run, or write {{%s}} if it "
                          .. "is a parameter", typed, typed)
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
            return pandoc.Str((word.text:gsub(GIVEN, "%1"):gsub("{{[^}]*}?}?", function(placeholder)
                return quote(book, placeholder)
            end)))
        end,
    }
end

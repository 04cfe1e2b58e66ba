-- Published grids of values beside ours.
--
-- ::: {.published file=TABLES} holds a span for each grid: [caption]{table=NAME run=RUN}. A line of
-- TABLES is a name and then the values, to one decimal, with a slash between rows. Every value of
-- the outside run must round to the published one, except in the cells that differs="r3c1 ..."
-- lists. Or else worst=r5c2 says that the grids disagree, and most of all there.
local files = require "files"
local format = require "format"
local html = require "html"
local problems = require "problems"
local tree = require "tree"
local h = html.element

local HALF_DIGIT = 0.05

-- The rows of cells, the names of those that differ, and the name of the one that differs most.
local function compare(line, values)
    local rows, differing, worst, widest, count = pandoc.List(), pandoc.List(), nil, HALF_DIGIT, 0
    for row in line:gmatch("[^/]+") do
        local cells = pandoc.List()
        for printed in row:gmatch("%S+") do
            count = count + 1
            local name = ("r%dc%d"):format(#rows + 1, #cells + 1)
            local gap = math.abs(values[count] - tonumber(printed))
            if gap > widest then
                worst, widest = name, gap
            end
            if gap > HALF_DIGIT then
                differing:insert(name)
            end
            cells:insert(h(gap > HALF_DIGIT and "td.differs" or "td",
                           format.decimals(tonumber(printed), 1),
                           h("small", format.decimals(values[count], 2))))
        end
        rows:insert(h("tr", cells))
    end
    return rows, differing, worst
end

local function grid(book, tables, span)
    local asked = span.attributes
    local line = ("\n" .. tables):match("\n" .. asked.table:gsub("%p", "%%%0") .. " ([^\n]*)")
    local run = book.outside(asked.run)
    if not (line and run) then
        problems.near("run=" .. asked.run, "no table '%s' or no run '%s'", asked.table, asked.run)
        return false
    end
    local rows, differing, worst = compare(line, run.values)
    local found = asked.worst and worst or table.concat(differing, " ")
    if found ~= (asked.worst or asked.differs or "") then
        problems.near("run=" .. asked.run, "'%s' does not compare with table %s as the text says",
                      asked.run, asked.table)
    end
    return h("figure", h("table", h("tbody", rows)),
             h("figcaption", pandoc.Plain(span.content),
               h("b", #run.values - #differing, " of ", #run.values, " agree.")))
end

local function grids(book, div)
    local tables, figures = files.read(div.attributes.file) or "", pandoc.List()
    tree.walk(div.content, { Span = function(span) figures:insert(grid(book, tables, span)) end })
    return h("div.published", figures)
end

return function(book)
    return html.replacing("published", grids, book)
end

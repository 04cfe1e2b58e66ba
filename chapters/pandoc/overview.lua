-- ::: tally, ::: errors, ::: contents and ::: matrix are each filled in from the run.
-- ::: {.preview name=NAME} shows a figure ahead of its place, over a caption of its own.
local evidence = require "evidence"
local html = require "html"
local problems = require "problems"
local sources = require "sources"
local h = html.element

local overview = {}

local captions = { holds = "hold", qualified = "need a condition", refuted = "are false" }

-- What show(verdict, claims) returns for each verdict that some claim has.
local function by_verdict(book, show)
    return pandoc.List { "holds", "qualified", "refuted" }:map(function(verdict)
        local claims = book.run.claims:filter(function(claim) return claim.verdict == verdict end)
        return #claims > 0 and show(verdict, claims)
    end)
end

function overview.tally(book)
    return h("div.tally", by_verdict(book, function(verdict, claims)
        return h("p.count." .. verdict,
                 h("a", { href = "#claims-" .. verdict }, h("b", #claims), " ", captions[verdict]))
    end))
end

-- On paper the contents follow the findings.
function overview.contents()
    return pandoc.RawBlock("latex", "\\clearpage{\\parskip1pt\\tableofcontents}")
end

function overview.preview(book, div)
    local name = div.attributes.name or ""
    local figure = book.figures[name]
    if not figure then
        return problems.near("name=" .. name, "there is no figure '%s'", name)
    end
    return h("figure.preview", figure.picture, h("figcaption", div.content))
end

-- "Theorem 2.2 (Dvoretzky)", for an item that has a name.
local function named(book, item)
    local name = book.names[item]
    return { (item:gsub("^%l", string.upper)), name and { " (", name, ")" } or false }
end

function overview.errors(book)
    return h("ol.errors", book.run.claims:map(function(claim)
        return claim.erratum and claim.erratum.severity == "error" and h("li",
            h("b", named(book, claim.place), ". "),
            h("a.paged", { href = "#erratum-" .. claim.id }, claim.erratum.title), ".")
    end))
end

local function matrix_row(book, claim)
    local figure = book.figures[claim.figure]
    return h("tr",
        h("th", { scope = "row" }, h("a.paged", { href = "#" .. claim.id }, claim.summary), " ",
          h("small", named(book, claim.item), ", ", h("code", claim.id)),
          evidence.staleness(claim)),
        h("td.module", sources.links(claim.modules)),
        h("td.check", sources.links { claim.check }),
        h("td.figure", figure and h("a", { href = "#" .. figure.id }, figure.label) or false))
end

function overview.matrix(book)
    return by_verdict(book, function(verdict, claims)
        return h("details.matrix." .. verdict, { id = "claims-" .. verdict },
            h("summary", "The ", #claims, " that ", captions[verdict]),
            h("table", html.head { "Claim", "Module", "Check", "Figure" },
              h("tbody", claims:map(function(claim) return matrix_row(book, claim) end))))
    end)
end

return function(book)
    return {
        Div = function(div)
            local part = overview[div.classes[1]]
            return part and html.blocks(part(book, div))
        end,
        -- On paper each part begins a page, and so do the errata, which can be sent on their own.
        Header = function(header)
            local begins_page = header.level == 1 and header.identifier ~= "summary"
                or header.identifier:find("^errata")
            return begins_page and { pandoc.RawBlock("latex", "\\clearpage"), header } or nil
        end,
    }
end

-- ```{.mcsa #ID} is a typed claim. It becomes a card with the verdict and picture of each of its
-- statements, from the report that make had `mcsa check` write.
local files = require "files"
local html = require "html"
local pictures = require "pictures"
local problems = require "problems"
local h = html.element

local function picture(book, figure, alt)
    local stem = ("%s/typed/%s"):format(book.build, figure:match("([^/]*)%.svg$"))
    return h("figure.inset", pictures.show(stem, alt, stem:gsub("[^/]*$", "narrow/%0.svg", 1)))
end

-- A block's own plot takes the place of its first statement's picture.
local function illustration(book, claim, plot)
    if plot then
        return picture(book, plot.figure, "The curves that the plot line above asks for. "
                       .. claim.verdict .. ": " .. claim.evidence)
    end
    return claim.figure and picture(book, claim.figure, claim.verdict .. ": " .. claim.evidence)
end

-- The first of a block's cards has its id and its text.
local function outcome(book, claim, block, plot)
    return h("details.claim." .. claim.verdict, { id = block and claim.id or nil, open = "" },
        h("summary", h("span.summary", h("code", claim.statement)),
          h("span.verdict", h("span.badge." .. claim.verdict, claim.verdict))),
        block and h("figure.listing", pandoc.CodeBlock(block.text)),
        h("p.finding", "Evidence: ", claim.evidence:match("^(.-)%.?$"), "."),
        h("p.remark", "Basis: ", claim.method, "."),
        illustration(book, claim, block and plot) or false)
end

local function card(book, report, block)
    local claims = pandoc.List(report.claims):filter(function(claim)
        return claim.id == block.identifier
    end)
    if #claims == 0 then
        return problems.near("#" .. block.identifier, "the typed claim '%s' has no verdict",
                             block.identifier)
    end
    local plot = pandoc.List(report.plots or {}):find_if(function(drawn)
        return drawn.id == block.identifier
    end)
    return claims:map(function(claim)
        return outcome(book, claim, claim == claims[1] and block, plot)
    end)
end

return function(book)
    local report = files.json(book.build .. "/evidence/typed.json") or { claims = {} }
    return {
        CodeBlock = function(block)
            return block.classes:includes("mcsa") and html.blocks(card(book, report, block)) or nil
        end,
    }
end

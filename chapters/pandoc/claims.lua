-- ::: {#ID .claim} holds a claim's statement, and becomes a card with this run's evidence.
-- With .minor, the card begins folded to one line.
local evidence = require "evidence"
local files = require "files"
local format = require "format"
local html = require "html"
local problems = require "problems"
local sources = require "sources"
local h = html.element

local function check_references(book, claim)
    for _, module in ipairs(claim.modules) do
        if not files.read(module) then
            problems.at(claim.check, "'%s' names a missing module, %s", claim.id, module)
        end
    end
    if claim.figure and not book.figures[claim.figure] then
        problems.at(claim.check, "'%s' names the figure '%s', which the text does not show",
                    claim.id, claim.figure)
    end
end

local function method(claim, arms)
    local comparisons = 0
    for _, arm in ipairs(arms) do
        comparisons = comparisons + #arm.evidence
    end
    return h("details.method.screen",
        h("summary", "The method, and all ", format.count(comparisons, "comparison")),
        h("dl", h("dt", "Experiment"), h("dd", claim.experiment),
                h("dt", "Oracle"), h("dd", claim.oracle),
                h("dt", "Modules"), h("dd", sources.links(claim.modules)),
                h("dt", "Check"), h("dd", sources.links { claim.check })),
        evidence.in_full(arms))
end

local function remarks(claim)
    return {
        claim.stale and h("p.remark.stale", "This statement has changed since its check was last ",
                          "confirmed, so the evidence below may be about something else."),
        h("p.remark",
          claim.erratum and { claim.erratum.severity == "note" and "Note: " or "Erratum: ",
              h("a.paged", { href = "#erratum-" .. claim.id }, claim.erratum.title), ". " },
          claim.limit_resolution and { "The smallest error in the limit that this check would ",
              "notice is ", format.number(claim.limit_resolution, 2), ". " } or false,
          claim.reconstructed and { "Rests on our reconstruction of ", claim.reconstructed, "." }),
    }
end

local function card(book, div)
    local claim = book.claims[div.identifier]
    if not claim then
        return problems.near("#" .. div.identifier, "the claim '%s' has no check", div.identifier)
    end
    check_references(book, claim)
    book.labels[claim.id] = pandoc.Code(claim.id)
    local arms, open = evidence.arms(claim), not div.classes:includes("minor") and "" or nil
    local effort = book.run.effort ~= 1 and (" --effort %g"):format(book.run.effort) or ""
    local item = claim.item .. " " .. (book.names[claim.item] or "") -- for the search
    return h("details.claim." .. claim.verdict,
        { id = claim.id, open = open, ["data-item"] = item },
        h("summary", h("span.summary", claim.summary), h("span.verdict", evidence.badge(claim))),
        h("div.statement", div.content),
        remarks(claim),
        evidence.in_brief(arms),
        h("footer", html.command("mcsa verify " .. claim.id .. book.random_options .. effort),
          method(claim, arms)))
end

return function(book)
    return html.replacing("claim", card, book)
end

-- ::: {.errata chapter=2 severity=error} lists those errata, in the words that their checks give.
local evidence = require "evidence"
local html = require "html"
local h = html.element

local function erratum(book, claim, number)
    local text = claim.erratum
    local against = evidence.arms(claim):filter(function(arm)
        return arm.rejected and arm.role ~= "control"
    end)
    return h("article.erratum." .. text.severity, { id = "erratum-" .. claim.id },
        h("h4", number, ". ", text.title),
        h("p.place", "Section ", claim.section, ", ", claim.item, ". ", evidence.caveat(claim),
          claim.stale and { " ", evidence.badge(claim) }),
        html.markdown(text.problem),
        html.markdown("**Counterexample.** " .. text.counterexample),
        #against > 0 and evidence.in_brief(against),
        h("blockquote", h("p.place", "Suggested wording"), html.markdown(text.replacement)),
        h("p.place", evidence.command(book, claim), " ",
          h("a", { href = "#" .. claim.id }, "The claim in context")))
end

return function(book)
    local count = 0
    return html.replacing("errata", function(_, div)
        return book.run.claims:filter(function(claim)
            return claim.erratum and claim.erratum.severity == div.attributes.severity
                and claim.section:match("%d+") == div.attributes.chapter
        end):map(function(claim)
            count = count + 1
            return erratum(book, claim, count)
        end)
    end)
end

-- ::: {.errata chapter=2 severity=error} lists those errata, as `mcsa errata` renders them.
local evidence = require "evidence"
local html = require "html"
local h = html.element

-- An error shows its figure again. The others link to theirs.
local function erratum(book, claim, number)
    local figure = book.figures[claim.figure]
    local to_figure = figure and { h("a.paged", { href = "#" .. figure.id }, figure.label), ": ",
                                   figure.title, ". " } or false
    local shown = figure and claim.erratum.severity == "error"
    return h("article.erratum." .. claim.erratum.severity, { id = "erratum-" .. claim.id },
        h("h4", number, ". ", claim.erratum.title),
        html.with_commands(html.markdown(claim.erratum.markdown)),
        shown and h("figure.inset", figure.picture) or false,
        h("p.place", to_figure, h("a.paged", { href = "#" .. claim.id }, "The claim in context"),
          ".", evidence.staleness(claim)))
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

-- The filter that joins the prose to the code, the evidence and the figures.
-- docs/adding-a-claim.md describes the markup. Each pass takes the book and returns a filter,
-- whose optional `finish` then gets all the blocks.
package.path = PANDOC_SCRIPT_FILE:gsub("[^/]*$", "?.lua", 1)
local files = require "files"
local problems = require "problems"
local tree = require "tree"
local wording = require "wording"

local passes = { "numbers", "listings", "published", "figures", "numbering", "claims", "overview",
                 "errata", "typed", "mathematics", "references" }

-- What the passes share: this run's results, and the label of everything that can be cited.
local function open_book(document)
    local build, record = document.meta.build, document.meta.confirmed
    local run = assert(files.json(build .. "/evidence/verify.json"), "cannot read the evidence")
    local book = { build = build, run = run, claims = {}, labels = {}, drawn = {} }
    function book.outside(name)
        return files.json(("%s/evidence/outside/%s.json"):format(build, name))
    end
    for name in document.meta.figures:gmatch("%S+") do
        book.drawn[name] = true
    end
    book.random_options = " " .. document.meta["random-options"]:match(".*%S")
    local confirmed = wording.confirmed(document, record)
    for _, claim in ipairs(run.claims) do
        book.claims[claim.id] = claim
        claim.stale = not confirmed[claim.id]
        if confirmed[claim.id] == nil then
            problems.at(claim.check, "the check '%s' has no claim in the text", claim.id)
        elseif claim.stale then
            io.stderr:write(problems.locate("#" .. claim.id), ": the evidence for '", claim.id,
                            "' is stale: see that its check tests this wording, ",
                            "then run `make confirm`\n")
        end
    end
    return book
end

function Pandoc(document)
    local book = open_book(document)
    for _, pass in ipairs(passes) do
        local filter = require(pass)(book)
        document.blocks = tree.walk(document.blocks, filter)
        document.blocks = filter.finish and filter.finish(document.blocks) or document.blocks
    end
    problems.stop_if_any()
    return document
end

-- @ID becomes a link that bears the item's label. Then every link must have exactly one target.
local problems = require "problems"

local function check_links(document)
    local page, targets = pandoc.write(document, "html"), {}
    for id in page:gmatch('%sid="([^"]*)"') do
        if targets[id] then
            problems.near("#" .. id, "two things are called '%s'", id)
        end
        targets[id] = true
    end
    for link in page:gmatch('%shref="([^"]*)"') do
        if not link:find("^https?://") and not targets[link:match("^#(.*)")] then
            problems.near(link, "broken link to %s", link)
        end
    end
end

return function(book)
    return {
        Cite = function(cite)
            local id = cite.citations[1].id
            if not book.labels[id] or #cite.citations > 1 then
                return problems.near("@" .. id, "broken reference %s", pandoc.utils.stringify(cite))
            end
            return pandoc.Link(book.labels[id], "#" .. id)
        end,
        Pandoc = check_links,
    }
end

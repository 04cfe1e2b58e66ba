-- Numbered items take their numbers from their ids, so they keep those of the chapter:
-- ::: {#eq-2-7} is Equation 2.7. The class .reconstructed marks one that is our own guess.
-- Algorithms and exercises are boxed too, but have no numbers.
local html = require "html"
local h = html.element

local kinds = { eq = "Equation", def = "Definition", thm = "Theorem", ex = "Example", tbl = "Table",
                sec = "Section" }

-- Records the item's label, and returns its kind and number.
local function enter(book, id)
    local prefix, chapter, number = id:match("^(%a+)%-(%d+)%-(%d+)$")
    if kinds[prefix] then
        book.labels[id] = ("%s %s.%s"):format(kinds[prefix], chapter, number)
        return prefix, chapter .. "." .. number
    end
end

local function mark(div)
    local confidence = div.attributes.confidence
    return div.classes:includes("reconstructed") and h("a.reconstructed",
        { href = "#reconstructed" }, "reconstructed", confidence and ", " .. confidence or false)
end

local function boxed(div, kind, label)
    return h(kind == "tbl" and "section.table" or "section.item", { id = div.identifier },
             h("p.title", h("b", label), " ", div.attributes.title or "", " ", mark(div)),
             div.content)
end

local function item(book, div)
    local kind, number = enter(book, div.identifier)
    if kind == "eq" then
        return h("div.equation", { id = div.identifier }, div.content,
                 h("p.tag", h("span.number", "(", number, ")"), mark(div)))
    elseif kind then
        book.names[book.labels[div.identifier]] = (div.attributes.title or ""):match("^[^,]+")
        return boxed(div, kind, book.labels[div.identifier])
    elseif div.classes:includes("algorithm") then
        book.labels[div.identifier] = div.attributes.title
        return boxed(div, "algorithm", "Algorithm")
    elseif div.classes:includes("try") then
        return h("section.try", html.with_commands(div.content))
    end
end

return function(book)
    book.names = {} -- "Theorem 2.2" is also known as "Dvoretzky"
    return {
        Div = function(div)
            local element = item(book, div)
            return element and html.blocks(element)
        end,
        Header = function(header)
            local _, number = enter(book, header.identifier)
            if number then
                header.content = { pandoc.Span(number, { class = "number" }), pandoc.Space() }
                    .. header.content
                return header
            end
        end,
    }
end

-- HTML that Markdown has no words for.
--
-- html.element("td.number", {colspan = 2}, ...) takes a tag with its classes, optional attributes
-- and children. A child is another element, a list, a pandoc block, false for nothing, or a string,
-- which stays text.
-- On paper the same elements become LaTeX, but for those of the class `screen`.
local latex = require "latex"

local html = { on_paper = FORMAT == "latex" }

local Element = {}
local entities = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }
local void = { img = true, input = true }

local function html_escape(text)
    return (tostring(text):gsub('[&<>"]', entities))
end

local function html_tags(tag, classes, attributes)
    local written = pandoc.List()
    for name, value in pairs(attributes) do
        written:insert((' %s="%s"'):format(name, html_escape(value)))
    end
    if #classes > 0 then
        written:insert((' class="%s"'):format(html_escape(table.concat(classes, " "))))
    end
    written:sort()
    return "<" .. tag .. table.concat(written) .. ">", void[tag] and "" or "</" .. tag .. ">"
end

local escape = html.on_paper and latex.escape or html_escape
local tags = html.on_paper and latex.tags or html_tags

local function is_attributes(value)
    return type(value) == "table" and not getmetatable(value) and type(next(value)) == "string"
end

function html.element(selector, ...)
    local children, classes = { ... }, pandoc.List()
    for class in selector:gmatch("%.([^.]+)") do
        classes:insert(class)
    end
    if html.on_paper and classes:includes("screen") then
        return false
    end
    local attributes = is_attributes(children[1]) and table.remove(children, 1) or {}
    local open, close = tags(selector:match("^%w+"), classes, attributes)
    return setmetatable({ open = open, close = close, children = children }, Element)
end

-- The pandoc blocks for any number of children.
function html.blocks(...)
    local blocks, markup = pandoc.List(), pandoc.List()
    local function flush()
        blocks:insert(pandoc.RawBlock(html.on_paper and "latex" or "html", table.concat(markup)))
        markup = pandoc.List()
    end
    local function add(child)
        if getmetatable(child) == Element then
            markup:insert(child.open)
            add(child.children)
            markup:insert(child.close)
        elseif child and type(child) ~= "number" and child.t then
            flush()
            blocks:insert(child)
        elseif type(child) == "table" then
            for _, each in ipairs(child) do
                add(each)
            end
        elseif child then
            markup:insert(escape(child))
        end
    end
    add({ ... })
    flush()
    return blocks
end

-- A filter that replaces each div of this class by the children that render(book, div) returns.
function html.replacing(class, render, book)
    return {
        Div = function(div)
            return div.classes:includes(class) and html.blocks(render(book, div)) or nil
        end,
    }
end

-- Markdown that the program wrote, as blocks.
function html.markdown(text)
    return pandoc.read(text, "markdown-raw_html").blocks
end

-- A command for the reader to run. A browser would break its lines inside an option.
function html.command(text)
    local words = pandoc.List()
    for word, space in text:gmatch("(%S+)(%s*)") do
        words:extend { html.element("span.unbroken", word), space }
    end
    return html.element("div.run", html.element("code.command", words),
                        html.element("button.copy.screen", "Copy"))
end

-- The blocks, with each block of shell shown as a command.
function html.with_commands(blocks)
    return pandoc.List(blocks):map(function(block)
        local is_shell = block.t == "CodeBlock" and block.classes:includes("sh")
        return is_shell and not html.on_paper and html.command(block.text) or block
    end)
end

-- A table's heading row, from the names of its columns.
function html.head(names)
    return html.element("thead", html.element("tr", pandoc.List(names):map(function(name)
        return html.element("th", { scope = "col" }, name)
    end)))
end

return html

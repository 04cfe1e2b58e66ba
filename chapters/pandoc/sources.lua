-- File names lead to the code. The page carries each file that it names, so that this works
-- offline, and shows one when a link leads to it.
local files = require "files"
local html = require "html"
local h = html.element

local sources = {}
local named = pandoc.List()

-- The text, as a link to the file or to one of its regions.
function sources.link(path, text, region)
    if html.on_paper or not files.read(path) then
        return text
    end
    if not named:includes(path) then
        named:insert(path)
    end
    return h("a", { href = "#" .. path .. (region and ":" .. region or "") }, text)
end

-- The files' names, each as a link.
function sources.links(paths)
    return pandoc.List(paths):map(function(path)
        return { sources.link(path, path:match("[^/]*$")), " " }
    end)
end

-- The code with its comments marked. A comment that opens a region can be linked to.
local function marked(path)
    local code, parts, at = files.read(path), pandoc.List(), 1
    for first, comment, after in code:gmatch("()(/%*.-%*/)()") do
        local region = comment:match("^/%* %[([%w-]+)%] %*/$")
        parts:insert(code:sub(at, first - 1))
        parts:insert(region and h("i", { id = path .. ":" .. region }, comment) or h("i", comment))
        at = after
    end
    return { parts, code:sub(at) }
end

function sources.all()
    return html.blocks(named:map(function(path)
        return h("dialog.source", { id = path, ["aria-label"] = path },
                 h("form", { method = "dialog" }, h("b", path), h("button", "Close")),
                 h("pre", { tabindex = 0, autofocus = "" }, h("code", marked(path))))
    end))
end

return sources

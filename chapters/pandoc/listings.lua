-- ::: {.listing file=src/sa/mean.h region=mean-step} shows the lines of that file between the
-- comments /* [mean-step] */ and /* [/mean-step] */.
local files = require "files"
local html = require "html"
local problems = require "problems"
local sources = require "sources"
local h = html.element

-- The region's text without its common indent, and the number of its first line.
local function region_of(source, name)
    local _, opened = source:find("/* [" .. name .. "] */\n", 1, true)
    local closed = opened and source:find("/* [/" .. name .. "] */", opened, true)
    if closed then
        local code = source:sub(opened, closed - 1)
        local line = select(2, source:sub(1, opened):gsub("\n", "")) + 1
        return code:gsub("\n" .. code:match(" *$"), "\n"):match("^\n(.-)%s*$"), line
    end
end

local function listing(_, div)
    local file, region = div.attributes.file or "", div.attributes.region or ""
    local code, line = region_of(files.read(file) or "", region)
    if not code then
        return problems.near("region=" .. region, "%s has no region '%s'", file, region)
    end
    return h("figure.listing",
             h("figcaption", sources.link(file, { file, ", line ", line }, region)),
             pandoc.CodeBlock(code, { class = "c" }))
end

return function()
    return html.replacing("listing", listing)
end

-- A filter for Quarto or pandoc that shows, beneath each block of claims, the verdicts and pictures
-- that `mcsa check` gives for the manuscript. It stands alone, so copy it beside the manuscript.
--
-- The program finds the blocks, and this only places its results. Nothing in the document can
-- choose the program, which is `mcsa`, or the one that the environment variable MCSA names.
local program = os.getenv("MCSA") or "mcsa"
local format = FORMAT:match("latex") and "pdf" or FORMAT:match("html") and "svg" or "png"
local media_types = { pdf = "application/pdf", svg = "image/svg+xml", png = "image/png" }
local colours = { holds = "#1b7f4b", refuted = "#b3261e", inconclusive = "#8a5a00" }
local escapes = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local EXIT_DISAGREES = 1

-- The JSON value at this position, and the position after it. pandoc.json needs pandoc 3.1.
local function decode(json, at)
    local first, after = json:match("^[%s,:]*(.)()", at)
    if first == '"' then
        local stop = json:find('["\\]', after)
        while json:sub(stop, stop) == "\\" do
            stop = json:find('["\\]', stop + 2)
        end
        return json:sub(after, stop - 1):gsub("\\(.)", function(letter)
            return escapes[letter] or letter
        end), stop + 1
    elseif first ~= "[" and first ~= "{" then
        local word, stop = json:match("^([%w.+-]+)()", after - 1)
        return tonumber(word) or word == "true", stop
    end
    local values, key = {}
    while not json:find("^%s*[]}]", after) do
        key = #values + 1
        if first == "{" then
            key, after = decode(json, after)
        end
        values[key], after = decode(json, after)
    end
    return values, json:match("^%s*.()", after)
end

-- The files that the author wrote. Where there are none in plain text, as when pandoc reads a
-- pipe or a notebook, one is made of the document's code.
local function sources(document, folder)
    local quarto = rawget(_G, "quarto")
    local paths = quarto and { quarto.doc.input_file } or PANDOC_STATE.input_files
    local are_text = #paths > 0
    for _, path in ipairs(paths) do
        local extension = path:lower():match("%.(%a+)$") or ""
        are_text = are_text and (extension:find("md$") or extension:find("markdown$")
                                 or extension:find("tex$") or extension == "txt")
    end
    if are_text then
        return paths
    end
    local file = assert(io.open(folder .. "/input.md", "w"))
    pandoc.walk_block(pandoc.Div(document.blocks), {
        CodeBlock = function(code)
            local fence, marking = ("~"):rep(80), table.concat(code.classes, " .")
            file:write(fence, marking, "\n", code.text, "\n", fence, "\n\n")
        end,
        RawBlock = function(raw) file:write(raw.text, "\n\n") end,
        Code = function(code)
            assert(not code.text:lower():find("^{mcsa .*claim"),
                   "pandoc has run this block's lines together; name the file, or mark it {.mcsa}")
        end,
    })
    file:close()
    return { folder .. "/input.md" }
end

local function check(paths, folder)
    local arguments = { "check", "--json", "--allow-empty", "--figures", folder, "--format", format,
                        "--", table.unpack(paths) }
    local succeeded, result = pcall(pandoc.pipe, program, arguments, "")
    -- Under Quarto, `error` would only print.
    assert(succeeded or (type(result) == "table" and result.error_code == EXIT_DISAGREES),
           program .. " could not check the manuscript")
    return (decode(succeeded and result or result.output, 1))
end

local function words(text)
    local inlines = {}
    for word in text:gmatch("%S+") do
        table.insert(inlines, pandoc.Str(word))
        table.insert(inlines, pandoc.Space())
    end
    return pandoc.Plain(inlines)
end

local function picture(path, alt)
    local file = assert(io.open(path, "rb"))
    local bytes = file:read("a")
    file:close()
    local name = ("mcsa-%s.%s"):format(pandoc.sha1(bytes), format)
    pandoc.mediabag.insert(name, media_types[format], bytes)
    local attributes = pandoc.Attr("", {}, { alt = alt, width = "85%" })
    return pandoc.Plain { pandoc.Image({}, name, "", attributes) }
end

local function verdict_of(claim)
    if claim.verdict ~= claim.recorded then
        io.stderr:write(("mcsa: %s:%d is not as the text says\n"):format(claim.file, claim.line))
    end
    local word = pandoc.Span({ pandoc.Strong { pandoc.Str(claim.verdict .. ":") } },
                             pandoc.Attr("", {}, { style = "color: " .. colours[claim.verdict] }))
    return pandoc.Div({
        pandoc.Para { word, pandoc.Space(), pandoc.Code(claim.statement) },
        pandoc.BulletList { { words(claim.evidence) }, { words(claim.method) } },
        claim.figure and picture(claim.figure, claim.verdict .. ": " .. claim.statement) or nil,
    }, pandoc.Attr("", { "mcsa-verdict", "mcsa-" .. claim.verdict }))
end

local function results_of(report, block)
    local results = pandoc.List {}
    local function is_its(result) return result.file == block.file and result.id == block.id end
    for _, plot in ipairs(pandoc.List(report.plots or {}):filter(is_its)) do
        local image = picture(plot.figure, plot.id)
        results:insert(pandoc.Div({ image }, pandoc.Attr("", { "mcsa-plot" })))
    end
    return results .. pandoc.List(report.claims):filter(is_its):map(verdict_of)
end

-- A block as one string, whatever pandoc has made of its margins and line ends.
local function squeezed(text)
    return (text:gsub("[%s?\128-\255]", ""))
end

-- The results of the first block that is still to be placed, and that this code holds.
local function take(report, marking, text)
    if not marking:lower():find("mcsa") then
        return {}
    end
    text = squeezed(text)
    for i, block in ipairs(report.blocks) do
        local wanted = squeezed(block.text)
        if text:sub(-#wanted) == wanted then
            return results_of(report, table.remove(report.blocks, i))
        end
    end
    return {}
end

local function place(document, report)
    -- pandoc takes a fence that it does not know, such as {mcsa gain}, for code within a paragraph.
    local function after_inline_code(paragraph)
        local blocks = pandoc.List { paragraph }
        pandoc.walk_block(paragraph, { Code = function(code)
            blocks:extend(take(report, code.text:match("^[^}]*"), code.text))
        end })
        return blocks
    end
    local blocks = pandoc.walk_block(pandoc.Div(document.blocks), {
        CodeBlock = function(code)
            return pandoc.List { code } .. take(report, table.concat(code.classes), code.text)
        end,
        RawBlock = function(raw)
            local body = raw.text:match("^\\begin{mcsa}(.*)\\end{mcsa}")
            return body and pandoc.List { raw } .. take(report, "mcsa", body)
        end,
        Para = after_inline_code,
        Plain = after_inline_code,
    }).content
    -- No verdict is lost, even that of a block which pandoc never saw.
    for _, block in ipairs(report.blocks) do
        local results = results_of(report, block)
        if #results > 0 then
            blocks:insert(words(("The block at line %d of %s:"):format(block.line, block.file)))
            blocks:extend(results)
        end
    end
    document.blocks = blocks
    return document
end

function Pandoc(document)
    return pandoc.system.with_temporary_directory("mcsa", function(folder)
        return place(document, check(sources(document, folder), folder))
    end)
end

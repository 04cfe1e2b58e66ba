-- On the page, TeX becomes MathML here, so that it can be tidied on the way.
local html = require "html"
local problems = require "problems"
local tree = require "tree"

local options = PANDOC_SCRIPT_FILE:gsub("[^/]*$", "mathml.yaml", 1)

-- pandoc writes accents as combining characters, which browsers set off to one side.
local spacing_accents = { ["\u{303}"] = "˜", ["\u{304}"] = "¯", ["\u{203E}"] = "¯",
                          ["\u{302}"] = "ˆ" }
local scripted = { msub = true, msup = true, msubsup = true, munder = true, munderover = true }

local function source(formula)
    local dollars = formula.mathtype == "DisplayMath" and "$$" or "$"
    return dollars .. formula.text:gsub("%s+", " ") .. dollars
end

-- The MathML of every formula, by its source. Before 2.17, a filter can get it only from a pipe.
local function convert_all(blocks)
    local sources, converted = {}, {}
    tree.walk(blocks, { Math = function(formula) sources[#sources + 1] = source(formula) end })
    local page = pandoc.pipe("pandoc", { "--defaults", options }, table.concat(sources, "\n\n"))
    local paragraphs = page:gmatch("<p>(.-)</p>")
    for _, each in ipairs(sources) do
        converted[each] = paragraphs()
    end
    return converted
end

-- pandoc lets every bracket stretch, and browsers then leave room for its largest size.
local function fix_brackets(mathml, tex)
    mathml = mathml:gsub('<mo stretchy="true"([^>]*)>([][()|])', function(attributes, bracket)
        local grows = tex:find("\\left" .. bracket, 1, true)
            or tex:find("\\right" .. bracket, 1, true)
        return not grows and '<mo stretchy="false"' .. attributes .. ">" .. bracket
    end)
    local binomial = '<mo [^>]*>%(</mo>(<mfrac linethickness.-</mfrac>)<mo [^>]*>%)</mo>'
    return (mathml:gsub(binomial, "<mo>(</mo>%1<mo>)</mo>"))
end

local function fix_accents(mathml)
    return (mathml:gsub("<mover>(<mi>[^<]*</mi>)<mo[^>]*>([^<]*)</mo>", function(base, mark)
        local accent = spacing_accents[mark]
        return accent
            and ('<mover accent="true">%s<mo stretchy="false">%s</mo>'):format(base, accent)
    end))
end

-- Recent pandoc raises a prime, which the font has raised already, and runs "ln" into its argument.
local function fix_primes_and_functions(mathml)
    return (mathml:gsub("<msup>(<mi>[^<]*</mi>)<mo>′</mo></msup>", "<mrow>%1<mi>′</mi></mrow>")
        :gsub("<mo>(&#8289;)</mo>", '<mo rspace="0.17em">%1</mo>'))
end

-- After a bracket or a relation, a sign is not a subtraction.
local function fix_signs(mathml)
    return (mathml:gsub("([(=[]</mo><mo)(>[^<]*<)", function(before, sign)
        return (sign == ">−<" or sign == ">±<") and before .. ' form="prefix"' .. sign
    end))
end

-- TeX sets the k+1 of a subscript close, and browsers do not.
local function tighten_scripts(mathml)
    local open = { { children = 0 } }
    return (mathml:gsub("<(/?)(%a+)([^>]*)>", function(closing, tag, attributes)
        local parent = open[#open]
        if closing == "/" then
            open[#open] = nil
            return nil
        end
        parent.children = parent.children + 1
        local in_script = parent.in_script or (scripted[parent.tag] and parent.children > 1)
        if not attributes:find("/$") then
            open[#open + 1] = { tag = tag, children = 0, in_script = in_script }
        end
        return in_script and tag == "mo" and attributes == "" and '<mo lspace="0" rspace="0">'
    end))
end

local function tidy(formula, mathml)
    if not mathml:find("^<math") then
        return problems.near(formula.text, "cannot typeset %s", formula.text)
    end
    mathml = fix_accents(fix_brackets(mathml, formula.text))
    mathml = tighten_scripts(fix_signs(fix_primes_and_functions(mathml)))
    if formula.text:find("%d{,}%d") then -- a comma between thousands
        mathml = mathml:gsub("</mn><m[io][^>]*>,</m[io]><mn>", ",")
    end
    for _, letter in ipairs { "Δ", "Φ", "∇" } do -- which TeX sets upright
        mathml = mathml:gsub("<mi>" .. letter, '<mi mathvariant="normal">' .. letter)
    end
    return pandoc.RawInline("html", mathml)
end

-- TeX breaks a line after a relation outside all brackets, and browsers never do. So a formula in
-- the text that could overrun a phone's line, which holds some 35 characters, is cut there.
local function split_at_relations(formula)
    local tex, parts, from = formula.text, pandoc.List(), 1
    local is_one_group = tex:find("\\left") or tex:find("\\begin")
    if formula.mathtype == "DisplayMath" or #tex < 35 or is_one_group then
        return nil
    end
    local function part(...) return pandoc.Math("InlineMath", tex:sub(...):match("^%s*(.*)")) end
    local function blank(group) return (" "):rep(#group) end
    local outside = tex:gsub("%b{}", blank):gsub("%b()", blank):gsub("%b[]", blank)
    for after in outside:gsub("\\[lg]e%f[%A]", "  ="):gmatch("=()") do
        parts:insert(part(from, after - 1))
        from = after
    end
    return parts .. { part(from, -1) }
end

-- A line must not break between a formula and the punctuation after it.
local function attach_punctuation(inlines)
    for i = #inlines - 1, 1, -1 do
        if inlines[i].t == "Math" and inlines[i + 1].t == "Str" then
            inlines[i] = pandoc.Span({ inlines[i], inlines:remove(i + 1) }, { class = "unbroken" })
        end
    end
    return inlines
end

return function()
    return html.on_paper and {} or {
        Math = split_at_relations,
        Inlines = attach_punctuation,
        finish = function(blocks)
            local converted = convert_all(blocks)
            return tree.walk(blocks, {
                Math = function(formula) return tidy(formula, converted[source(formula)]) end,
            })
        end,
    }
end

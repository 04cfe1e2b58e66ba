-- TeX becomes MathML here, so that it can be tidied on the way.
local problems = require "problems"

local upright = {
    ["Δ"] = '<mi mathvariant="normal">Δ</mi>',
    ["∇"] = '<mi mathvariant="normal">∇</mi>',
}

local function typeset(formula)
    local page = pandoc.Pandoc { pandoc.Plain { formula } }
    local mathml = pandoc.write(page, "html", { html_math_method = "mathml", wrap_text = "none" })
    if not mathml:find("^<math") then
        return problems.near(formula.text, "cannot typeset %s", formula.text)
    end
    -- pandoc lets every bracket stretch, and browsers then leave room for its largest size.
    local function fix_size(attributes, bracket)
        local grows = formula.text:find("\\left" .. bracket, 1, true)
            or formula.text:find("\\right" .. bracket, 1, true)
        return not grows and '<mo stretchy="false"' .. attributes .. ">" .. bracket
    end
    mathml = mathml:gsub('<mo stretchy="true"([^>]*)>([][()|])', fix_size)
    return pandoc.RawInline("html", (mathml:gsub("<mi>(.-)</mi>", upright)))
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
    return {
        Pandoc = function(document)
            return document:walk { Inlines = attach_punctuation }:walk { Math = typeset }
        end,
    }
end

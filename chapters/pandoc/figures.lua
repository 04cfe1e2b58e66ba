-- ::: {.figure name=NAME} shows a figure, with the caption and alt text that its run wrote, and its
-- slider if it has one. The chapter's own figures keep their numbers, and ours get letters.
local files = require "files"
local html = require "html"
local pictures = require "pictures"
local problems = require "problems"
local h = html.element

-- The figure's anchor and label.
local function identify(book, name)
    local chapter, number = name:match("^fig%-(%d+)%-(%d+)$")
    if number then
        return name, ("Figure %s.%s"):format(chapter, number)
    end
    book.added_figures = book.added_figures + 1
    return "fig-" .. name, "Figure " .. string.char(("A"):byte() + book.added_figures - 1)
end

local function legend(book, name, about, setting)
    return { html.markdown(about.caption),
             html.command("mcsa figure " .. name .. (setting or "") .. book.random_options) }
end

-- A frame waits in a template until page.js shows it. See chapters/frames.sh for its files.
local function frame(book, name, key, value)
    local folder = ("%s/frames/%s/%s/"):format(book.build, name, value)
    local about = files.json(folder .. name .. ".json")
    return h("template", { ["data-value"] = value, ["data-alt"] = about.alt,
                           ["data-wide"] = files.read(folder .. "wide.svg.packed"),
                           ["data-narrow"] = files.read(folder .. "narrow.svg.packed") },
             legend(book, name, about, (" --set %s=%s"):format(key, value)))
end

local function slider(book, name, about)
    local line = files.read(("%s/frames/%s/slider.txt"):format(book.build, name)) or ""
    local key, values, label = line:match("^%S+%s+(%S+)%s+(%S+)%s+([^\n]*)")
    if not key then
        return false
    end
    local frames, usual, place = pandoc.List(), about.parameters[key], 0
    for value in values:gmatch("[^,]+") do
        frames:insert(frame(book, name, key, value))
        place = place + (tonumber(value) < usual and 1 or 0)
    end
    return h("div.slider.screen",
        h("label", h("span", label, ": ", h("b", ("%g"):format(usual))),
          h("input", { type = "range", min = 0, max = #frames, value = place, autocomplete = "off",
                       ["aria-valuetext"] = ("%g"):format(usual) })),
        frames)
end

local function figure(book, div)
    local name = div.attributes.name or ""
    local stem = ("%s/figures/%s"):format(book.build, name)
    local about = book.drawn[name] and files.json(stem .. ".json")
    if not about then
        return problems.near("name=" .. name, "there is no figure '%s'", name)
    end
    local id, label = identify(book, name)
    local stacked = ("%s/frames/%s/usual/narrow.svg"):format(book.build, name)
    local picture = pictures.show(stem, about.alt, stacked)
    book.labels[id] = label
    book.figures[name] = { id = id, label = label, title = about.title, picture = picture }
    return h("figure.plot", { id = id },
        h("div.stage", picture, slider(book, name, about)),
        h("figcaption", h("b.lead", label, ". ", about.title, ". "),
          h("div.legend", legend(book, name, about))))
end

return function(book)
    book.figures, book.added_figures = {}, 0
    local filter = html.replacing("figure", figure, book)
    function filter.finish()
        for name in pairs(book.drawn) do
            if not book.figures[name] then
                problems.at("figures", "the figure '%s' has no place in the text", name)
            end
        end
    end
    return filter
end

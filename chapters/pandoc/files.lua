-- Reading the book's inputs.
local files = {}

-- The whole file, or nil if it cannot be read.
function files.read(path)
    local file = io.open(path, "rb")
    local text = file and file:read("a")
    return file and file:close() and text
end

local escapes = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

-- pandoc.json came only with pandoc 3.1. Here null becomes false, so that its key survives.
local json = re.compile([[
    value  <- %s* (object / array / string / number / 'true' -> yes / ('false' / 'null') -> no) %s*
    object <- '{' {| (pair (',' pair)*)? |} -> keyed %s* '}'
    pair   <- {| value ':' value |}
    array  <- '[' {| (value (',' value)*)? |} -> list %s* ']'
    string <- '"' {~ ([^"\] / ('\u' {%x^4}) -> code / ('\' {.}) -> escape)* ~} '"'
    number <- [-+.0-9eE]+ -> tonumber
]], {
    yes = function() return true end,
    no = function() return false end,
    tonumber = tonumber,
    list = function(values) return pandoc.List(values) end,
    code = function(hex) return utf8.char(tonumber(hex, 16)) end,
    escape = function(letter) return escapes[letter] or letter end,
    keyed = function(pairs)
        local object = {}
        for _, pair in ipairs(pairs) do
            object[pair[1]] = pair[2]
        end
        return object
    end,
})

-- The file's JSON value, or nil if it is missing or is not JSON.
function files.json(path)
    return json:match(files.read(path) or "")
end

return files

-- A claim's evidence as a table: arm by arm, observed against expected.
local format = require "format"
local html = require "html"
local h = html.element

local evidence = {}

local verdicts = { holds = "holds", qualified = "needs a condition", refuted = "false as printed" }
-- What became of an arm in each role: if it agreed with its oracle, and if it was rejected.
local outcomes = {
    support = { "Test passed", "Test failed" },
    repair = { "Once repaired, it holds", "Even repaired, it fails" },
    ["without-condition"] = { "Without the condition, it holds",
                              "Without the condition, it fails" },
    counterexample = { "No counterexample", "Counterexample found" },
    control = { "Control escaped", "Control rejected" },
}
local relations = { equal = "", ["at-most"] = "at most ", ["at-least"] = "at least " }
local units = { mean = " sd", variance = " of the variance" }

function evidence.staleness(claim)
    return claim.stale and { " ", h("span.badge.stale", "stale") }
end

function evidence.badge(claim)
    return { h("span.badge." .. claim.verdict, verdicts[claim.verdict] or claim.verdict),
             evidence.staleness(claim) }
end

-- Every arm with its comparisons, in the order of the argument: a repair follows what it repairs.
function evidence.arms(claim)
    local function in_role(role)
        return claim.support:filter(function(arm) return arm.role == role end)
    end
    local arms = in_role("support") .. claim.counterexamples .. in_role("repair") .. claim.controls
    for _, arm in ipairs(arms) do
        arm.evidence = arm.evidence or claim.evidence:filter(function(comparison)
            return comparison.arm == arm.name
        end)
    end
    return arms
end

local function strength(comparison)
    if comparison.kind == "exact" then
        return comparison.tolerance == 0 and "(exact)"
            or ("(tolerance %s)"):format(format.number(comparison.tolerance, 2))
    end
    local p = (comparison.p_value or 0) < 1e-99 and "p < 10⁻⁹⁹"
        or "p = " .. format.number(comparison.p_value, 2)
    local power = not comparison.rejected and ", detects " .. format.number(comparison.detects, 2)
        .. (units[comparison.statistic] or "")
    return ("(%s, n = %s%s)"):format(p, format.number(comparison.samples), power or "")
end

local function comparison_row(comparison)
    return h("tr",
        h("td", comparison.label, " ", h("small", strength(comparison))),
        h("td.number.observed", format.number(comparison.observed, 4)),
        h("td.number.expected", relations[comparison.relation],
          format.number(comparison.expected, 4)))
end

-- The comparison that decided an arm. If none did, its first, in the last decade that repeats it.
local function telling(arm)
    local subject = arm.evidence[1].label:match("^(.*)k from %d+ to %d+")
    local decades = arm.evidence:filter(function(each)
        return subject and each.label:sub(1, #subject) == subject
    end)
    return arm.evidence:find_if(function(each) return each.rejected end) or decades[#decades]
        or arm.evidence[1]
end

local function arm_rows(arm, comparisons)
    return h("tbody." .. arm.role,
        h("tr", h("th", { colspan = 3, scope = "rowgroup" },
            h("b", outcomes[arm.role][arm.rejected and 2 or 1], ": "), arm.description, ".")),
        pandoc.List(comparisons):map(comparison_row))
end

local function table_of(rows)
    return h("table.evidence", html.head { "This run", "Observed", "Expected" }, rows)
end

-- One comparison for each role: from its first rejected arm, or else its first.
function evidence.in_brief(arms)
    local shown = {}
    return table_of(arms:map(function(arm)
        local best = arms:find_if(function(each) return each.role == arm.role and each.rejected end)
        if shown[arm.role] or (best and best ~= arm) then
            return false
        end
        shown[arm.role] = true
        return arm_rows(arm, { (telling(arm)) })
    end))
end

function evidence.in_full(arms)
    return table_of(arms:map(function(arm) return arm_rows(arm, arm.evidence) end))
end

return evidence

#include "check/erratum.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/lines.h"
#include "io/text.h"

enum { USUAL_DIGITS = 3 };

mcsa_severity mcsa_severity_of(mcsa_verdict verdict)
{
    if (verdict == MCSA_REFUTED)
        return MCSA_ERROR;
    return verdict == MCSA_QUALIFIED ? MCSA_CLARIFY : MCSA_NOTE;
}

const char *mcsa_severity_name(mcsa_severity severity)
{
    static const char *const names[] = {"note", "clarify", "error"};
    return names[severity];
}

const mcsa_evidence *mcsa_deciding_evidence(const mcsa_arm *arm)
{
    for (size_t i = 0; i < arm->count; i++)
        if (arm->evidence[i].rejected)
            return &arm->evidence[i];
    return arm->evidence;
}

static const double *look_up(const mcsa_result *result, const char *name)
{
    for (const mcsa_arm *arm = result->arms; arm < result->arms + result->arm_count; arm++) {
        size_t length = strlen(arm->name);
        if (strncmp(name, arm->name, length) != 0)
            continue;
        if (strcmp(name + length, ".observed") == 0)
            return &mcsa_deciding_evidence(arm)->observed;
        if (strcmp(name + length, ".expected") == 0)
            return &mcsa_deciding_evidence(arm)->expected;
    }
    return mcsa_find_note(result, name);
}

const char *mcsa_typeset_number(mcsa_arena *arena, double value, int digits, bool in_formula)
{
    const double long_number = 1e7;
    if (fabs(value) >= pow(10, digits) && fabs(value) < long_number)
        return mcsa_format(arena, "%.0f", value);
    const char *plain = mcsa_format(arena, "%.*g", digits, value);
    const char *exponent = strchr(plain, 'e'), *dollar = in_formula ? "" : "$";
    if (!exponent)
        return plain;
    const char *factor = mcsa_format(arena, "%.*s \\times ", (int)(exponent - plain), plain);
    return mcsa_format(arena, "%s%s10^{%ld}%s", dollar, strncmp(plain, "1e", 2) == 0 ? "" : factor,
                       strtol(exponent + 1, NULL, 10), dollar);
}

/* `placeholder` is NAME, NAME:DIGITS or NAME:%. NULL if the result has no such number. */
static const char *quote(mcsa_arena *arena, const mcsa_result *result, const char *placeholder,
                         bool in_formula)
{
    int length = (int)strcspn(placeholder, ":");
    const char *style = placeholder + length;
    const double *value = look_up(result, mcsa_format(arena, "%.*s", length, placeholder));
    if (!value)
        return NULL;
    if (strcmp(style, ":%") == 0)
        return mcsa_format(arena, "%s%s",
                           mcsa_typeset_number(arena, 100 * *value, USUAL_DIGITS, in_formula),
                           in_formula ? "\\%" : "%");
    if (strlen(style) == 2 && isdigit((unsigned char)style[1]))
        return mcsa_typeset_number(arena, *value, style[1] - '0', in_formula);
    return *style ? NULL : mcsa_typeset_number(arena, *value, USUAL_DIGITS, in_formula);
}

typedef struct {
    const char *path;
    const mcsa_result *result;
    char *written;
    size_t length;
} filling;

static mcsa_status fill_number(void *context, FILE *out, const char *name)
{
    MCSA_SCRATCH(scratch);
    const filling *state = context;
    for (; *name == '{'; name++) /* TeX's own, as in 10^{{{x}}} */
        fputc('{', out);
    fflush(out);
    bool in_formula = false;
    for (const char *c = state->written; *c; c++)
        in_formula ^= c[0] == '$' && c[1] != '$';
    const char *number = state->result ? quote(&scratch, state->result, name, in_formula) : "?";
    if (!number)
        return mcsa_bad_input("%s: the check gives no number {{%s}}", state->path, name);
    fputs(number, out);
    return mcsa_arena_status(&scratch);
}

static mcsa_status fill(mcsa_arena *arena, const char *path, const mcsa_result *result,
                        const char **text)
{
    filling state = {.path = path, .result = result};
    FILE *out = open_memstream(&state.written, &state.length);
    if (!out)
        return mcsa_no_memory();
    mcsa_status status =
        mcsa_fill_template(out, *text, (mcsa_blanks){"{{", "}}", fill_number, &state});
    fclose(out);
    *text = mcsa_adopt(arena, state.written, free);
    if (!*text)
        return mcsa_no_memory();
    MCSA_TRY(status);
    return strstr(*text, "{{") ? mcsa_bad_input("%s: a {{ is not closed", path) : mcsa_ok();
}

/* The lines of a paragraph are joined, so that a part can be wrapped again. What follows
 * "## Check" is for `mcsa check`. */
mcsa_status mcsa_erratum_parts(mcsa_arena *arena, const char *path, mcsa_erratum *erratum)
{
    MCSA_SCRATCH(scratch);
    mcsa_lines lines;
    MCSA_TRY(mcsa_lines_open(&scratch, path, &lines));
    if (!mcsa_lines_next(&lines) || strncmp(lines.text, "# ", 2) != 0)
        return mcsa_bad_input("%s should begin with '# ' and a title", path);
    *erratum = (mcsa_erratum){MCSA_NOTE, mcsa_format(arena, "%s", lines.text + 2), "", "", ""};
    const char **part = &erratum->problem, *gap = "";
    while (mcsa_lines_next(&lines) && strcmp(lines.text, "## Check") != 0) {
        if (strcmp(lines.text, "## Counterexample") == 0)
            part = &erratum->counterexample;
        else if (strcmp(lines.text, "## Replacement") == 0)
            part = &erratum->replacement;
        else if (strncmp(lines.text, "## ", 3) == 0)
            mcsa_lines_fail(&lines, "the headings are 'Counterexample', 'Replacement' and 'Check'");
        else if (lines.length == 0)
            gap = "\n\n";
        else {
            bool own_line = lines.text[0] == '|' || strncmp(lines.text, "- ", 2) == 0;
            if (own_line && *gap == ' ')
                gap = "\n";
            *part = mcsa_format(arena, "%s%s%s", *part, **part ? gap : "", lines.text);
            gap = " ";
        }
    }
    return lines.status;
}

mcsa_status mcsa_erratum_read(mcsa_arena *arena, const char *path, const mcsa_claim *claim,
                              const mcsa_result *result, mcsa_erratum *erratum)
{
    MCSA_TRY(mcsa_erratum_parts(arena, path, erratum));
    erratum->severity = mcsa_severity_of(claim->recorded);
    if (erratum->severity != MCSA_NOTE && !(*erratum->counterexample && *erratum->replacement))
        return mcsa_bad_input("%s needs a counterexample and a replacement, as the claim is %s",
                              path, mcsa_verdict_name(claim->recorded));
    MCSA_TRY(fill(arena, path, result, &erratum->problem));
    MCSA_TRY(fill(arena, path, result, &erratum->counterexample));
    return fill(arena, path, result, &erratum->replacement);
}

#include "io/terminal.h"

#include <string.h>

#include "io/text.h"

enum { LINE_WIDTH = 100 };

size_t mcsa_text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++) {
        bool is_accent = strncmp(text, "\u0300", 2) >= 0 && strncmp(text, "\u036f", 2) <= 0;
        width += ((unsigned char)*text & 0xc0) != 0x80 && !is_accent;
    }
    return width;
}

void mcsa_print_plain(FILE *out, const char *text)
{
    MCSA_SCRATCH(scratch);
    for (const char *c = mcsa_plain(&scratch, text, strlen(text)); *c; c++)
        fputc(*c == '\n' ? ' ' : *c, out);
}

void mcsa_print_wrapped(FILE *out, int indent, const char *label, const char *text)
{
    MCSA_SCRATCH(scratch);
    text = mcsa_plain(&scratch, text, strlen(text));
    int column = fprintf(out, "%-*s", indent, label);
    for (bool first = true; *(text += strspn(text, " \n")); first = false) {
        int length = (int)strcspn(text, " \n");
        if (!first && column + 1 + length > LINE_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        else if (!first || column > indent)
            column += fprintf(out, " ");
        column += fprintf(out, "%.*s", length, text);
        text += length;
    }
    fputc('\n', out);
}

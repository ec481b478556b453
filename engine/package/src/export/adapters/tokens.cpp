// Compares tokens. It is called as testlib's checkers are: checker input output answer.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From the least that counts of the white space to the most.
enum Spacing { Free, Lines, BlankLines, Gaps, GapsAndLastLines, AllButLastBreak, Exact };

// A tolerance below 0 is none.
const struct {
    long double absolute, relative;
    bool ignores_case;
    Spacing spacing;
} rules = {SETTINGS};

struct Span {
    char *start;
    long size;
};

struct Text {
    char *at, *end;

    explicit Text(const char *path) : at(0), end(0) {
        FILE *file = fopen(path, "rb");
        if (!file) exit(3);
        long size = 0;
        for (long room = 1 << 16; !at || !feof(file); room *= 2) {
            if (!(at = (char *)realloc(at, room + 1)) || ferror(file)) exit(3);
            size += fread(at + size, 1, room - size, file);
        }
        // CRLF is a line break like any other.
        end = at;
        for (long place = 0; place < size; place++)
            if (at[place] != '\r' || place + 1 == size || at[place + 1] != '\n') *end++ = at[place];
        *end = 0;
    }

    Span next(bool is_space) {
        char *start = at;
        while (at < end && bool(isspace((unsigned char)*at)) == is_space) at++;
        return {start, at - start};
    }
};

// What counts of the white space before a token, or at the end. It is made in place.
Span essence(Span gap, bool is_first, bool is_last) {
    long breaks = 0, tail = 0;
    if (rules.spacing == Exact) return gap;
    if (rules.spacing == AllButLastBreak) {
        // A file with no line differs from one with an empty line.
        if (is_first && is_last && !gap.size) return {gap.start, -1};
        bool has_break = is_last && gap.size && gap.start[gap.size - 1] == '\n';
        return {gap.start, gap.size - has_break};
    }
    while (rules.spacing == Gaps && is_last && gap.size && gap.start[gap.size - 1] == '\n') gap.size--;
    for (long place = 0; place < gap.size; place++) {
        tail++;
        if (gap.start[place] == '\n') breaks++, tail = 0;
    }
    if (rules.spacing == Free || (rules.spacing < Gaps && is_last)) breaks = 0;
    if (rules.spacing == Lines) breaks = breaks && !is_first;
    if (rules.spacing < Gaps || is_last) tail = 0;
    char *start = gap.start + gap.size - tail - breaks;
    memset(start, '\n', breaks);
    return {start, breaks + tail};
}

bool are_same(Span one, Span other, bool ignores_case) {
    if (one.size != other.size) return false;
    for (long place = 0; place < one.size; place++) {
        unsigned char own = one.start[place], right = other.start[place];
        if (own != right && !(ignores_case && tolower(own) == tolower(right))) return false;
    }
    return true;
}

bool read_number(Span token, long double &number) {
    char *end;
    if (!token.size || (long)strspn(token.start, "0123456789+-.eE") != token.size) return false;
    number = strtold(token.start, &end);
    return end == token.start + token.size;
}

bool are_close(Span found, Span expected) {
    long double own, right;
    if (!read_number(found, own) || !read_number(expected, right)) return false;
    long double error = fabsl(own - right);
    // The slack is for rounding, so that an error of just the tolerance passes.
    if (rules.absolute > 0 || rules.relative > 0) error -= 1e-18L * (fabsl(own) + fabsl(right));
    return (rules.absolute >= 0 && error <= rules.absolute) || (rules.relative >= 0 && error <= rules.relative * fabsl(right));
}

int main(int count, char **paths) {
    if (count < 4) return 3;
    Text output(paths[2]), answer(paths[3]);
    for (long place = 1;; place++) {
        Span gap = output.next(true), found = output.next(false);
        Span right_gap = answer.next(true), expected = answer.next(false);
        if (!are_same(found, expected, rules.ignores_case) && !are_close(found, expected))
            return fprintf(stderr, "wrong answer token %ld differs\n", place), 1;
        if (!are_same(essence(gap, place == 1, !found.size), essence(right_gap, place == 1, !found.size), false))
            return fprintf(stderr, "wrong answer the white space before token %ld differs\n", place), 1;
        if (!found.size) return fprintf(stderr, "ok %ld tokens\n", place - 1), 0;
    }
}

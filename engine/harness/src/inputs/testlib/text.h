// Writing the input, and choosing text: from a pattern, or in the constraint that its site has learnt.
namespace hardcase {
// What the validator has been told of the text to come.
static int promised;
static bool has_ended, must_go_on, in_token;

static void put(char letter) {
    if (has_ended || (promised && promised != letter)) give_up(Refused);
    if (state->bytes >= most_bytes()) give_up(TooLarge);
    output[state->bytes++] = letter;
    promised = must_go_on = in_token = false;
}

// A validator that is not strict skips the space between tokens without a word.
static void begin_token() {
    if (in_token) put(' ');
}

// `value` is in units of the last of `places` digits after the point.
static void put_number(Wide value, int places = 0) {
    char digits[48];
    int length = 0;
    begin_token();
    if (value < 0) put('-');
    for (Bits rest = value < 0 ? -value : value; rest || length <= places; rest /= 10)
        digits[length++] = '0' + rest % 10;
    while (length--) {
        put(digits[length]);
        if (places && length == places) put('.');
    }
    in_token = true;
}

static double real(Site &site, double lo, double hi, int least_places, int most_places) {
    int places = std::min(most_places, std::max(least_places, order.size == Tiny ? 1 : 9));
    lo = std::max(lo, -1e18), hi = std::min(hi, 1e18);
    while (places > 0 && std::max(-lo, hi) * std::pow(10.0, places) > 1e15) places--;
    double unit = std::pow(10.0, places);
    Word from = std::llround(lo * unit), to = std::llround(hi * unit);
    Word value = number(site, from + (from / unit < lo), to - (to / unit > hi));
    put_number(value, places);
    for (int place = places; place < least_places; place++) {
        if (!place) put('.');
        put('0');
    }
    in_token = true;
    return value / unit;
}

static char letter_from(Site &site, const std::string &alphabet) {
    if (++state->seen.letters > order.budget * LETTERS_PER_VALUE) give_up(TooLarge);
    Wide last = alphabet.size() - 1;
    return alphabet[last ? draw(site, 0, last, [&] { return biased(site, 0, last); }) : 0];
}

static Word length_for(Site &site, Word lo, Word hi) {
    if (site.rule.other && lo < hi) return clamp(last_of(site.rule.other), lo, hi);
    return stretch(site, lo, hi, order.cap);
}

static void add_letters(Site &site, const std::string &alphabet, Word length, std::string &text) {
    if (site.rule.constraint != Balanced || alphabet.size() < 2) {
        while (length--) text += letter_from(site, alphabet);
        return;
    }
    std::string both = alphabet.substr(0, 2);
    Word depth = 0;
    for (length = length == 1 ? 2 : length & ~1; length; length--) {
        text += !depth ? both[0] : depth == length ? both[1] : letter_from(site, both);
        depth += text.back() == both[0] ? 1 : -1;
    }
}

static std::string letters(char from, char to) {
    std::string all;
    for (int letter = from; letter <= to; letter++) all += letter;
    return all;
}

static std::string alphabet_of(const Site &site) {
    switch (site.rule.constraint) {
    case Signed: case Natural: case Digits: return letters('0', '9');
    case Upper: return letters('A', 'Z');
    case Binary: return "01";
    case Balanced: return "()";
    case Letters: case Spelt: return words[site.rule.word];
    default: return letters('a', 'z');
    }
}

static std::string free_text(Site &site) {
    std::string text, alphabet = alphabet_of(site);
    Word constraint = site.rule.constraint;
    if (constraint == Spelt) return alphabet;
    if (constraint == Tally) return std::to_string(stretch(site, 1, INT_MAX, order.cap));
    if (constraint == Billion || constraint == UpTo1e5) {
        Wide most = constraint == UpTo1e5 ? 100000 : 1000000000;
        return std::to_string(Word(draw(site, 1, most, [&] { return biased(site, 1, most); })));
    }
    if (constraint == Words) return words[draw(site, 2, words.size() - 1, [&] { return between(2, words.size() - 1); })];
    add_letters(site, alphabet, length_for(site, 1, INT_MAX), text);
    if ((constraint == Signed || constraint == Natural) && text.size() > 1 && text[0] == '0') text[0] = '1';
    if (constraint == Signed && text != "0" && letter_from(site, "+-") == '-') text.insert(0, "-");
    return text;
}

// Makes text for one of testlib's patterns. In those, a space counts only after a backslash.
struct Pattern {
    Site &site;
    bool is_token;
    std::string text;

    // The first `mark` that is outside all brackets, or `end`.
    static const char *find(const char *at, const char *end, char mark) {
        for (int depth = 0, in_set = 0; at < end; at++) {
            if (*at == '\\') at++;
            else if (in_set) in_set = *at != ']';
            else if (*at == mark && !depth) return at;
            else in_set = *at == '[', depth += (*at == '(') - (*at == ')');
        }
        return end;
    }

    static char literal(const char *&at) { return at += *at == '\\' && at[1], *at++; }

    std::string set(const char *&at, const char *end) {
        if (*at != '[') return std::string(1, literal(at));
        bool is_negated = *++at == '^', has[256] = {};
        for (at += is_negated; at < end && *at != ']';) {
            if (*at == ' ' && ++at) continue;
            unsigned char from = literal(at), to = from;
            if (*at == '-' && at + 1 < end && at[1] != ']') to = literal(++at);
            for (int letter = from; letter <= to; letter++) has[letter] = true;
        }
        at++;
        std::string all;
        for (int letter = is_token ? '!' : ' '; letter <= '~'; letter++)
            if (has[letter] != is_negated) all += letter;
        if (all.empty()) give_up(Refused);
        return all;
    }

    Word times(const char *&at, const char *end) {
        while (at < end && *at == ' ') at++;
        if (at >= end || !strchr("?*+{", *at)) return 1;
        char mark = *at++, *rest;
        Word lo = mark == '+', hi = mark == '?' ? 1 : INT_MAX;
        if (mark == '{') {
            lo = hi = strtoll(at, &rest, 10);
            while (*rest == ' ') rest++;
            if (*rest == ',' && rest[1] != '}') hi = strtoll(rest + 1, &rest, 10);
            at = find(rest, end, '}') + 1;
        }
        if (hi == 1 && !lo && at < end) return draw(site, 0, 1, [] { return between(0, 1); });
        return length_for(site, is_token && text.empty() && at >= end && hi ? std::max<Word>(lo, 1) : lo, hi);
    }

    void make(const char *at, const char *end) {
        int bars = 0;
        for (const char *bar = at; (bar = find(bar, end, '|')) < end; bar++) bars++;
        if (bars) {
            auto choose = [&] {
                bool is_fixed = (site.rule.constraint == Least || site.rule.constraint == Most) && holds_back(site);
                return !is_fixed ? between(0, bars) : site.rule.constraint == Most ? bars : 0;
            };
            for (int skipped = draw(site, 0, bars, choose); skipped--;)
                at = find(at, end, '|') + 1;
            end = find(at, end, '|');
        }
        while (at < end) {
            if (*at == ' ') {
                at++;
            } else if (*at == '(' && find(at + 1, end, ')') + 1 == end) {
                return make(at + 1, end - 1);
            } else {
                std::string alphabet = set(at, end);
                add_letters(site, alphabet, times(at, end), text);
            }
        }
    }
};

static std::string text_at(Site &site, const char *form, bool is_token) {
    Pattern pattern{site, is_token, ""};
    for (int tried = 0; tried < 30; tried++) {
        is_repeated = tried;
        pattern.text = form ? "" : free_text(site);
        if (form) pattern.make(form, form + strlen(form));
        if (site.rule.constraint != Distinct || is_new(site, std::hash<std::string>()(pattern.text))) break;
    }
    is_repeated = false;
    if (is_token && pattern.text.empty()) give_up(Refused);
    if (is_token) begin_token();
    for (char letter : pattern.text) put(letter);
    if (!is_token) put('\n');
    in_token = is_token;
    return pattern.text;
}

// The next character, which is then promised.
static char peek(Site &site) {
    if (promised) return promised;
    return promised = letter_from(site, in_token || site.rule.constraint == Blank ? " \n" : alphabet_of(site));
}

// Whether a loop that runs until the end of a line or of the file is over.
static bool is_over(Site &site, Word cap) {
    if (site.rule.constraint == Least || site.rule.constraint == Most) return site.rule.constraint == Least;
    if (!site.left) site.left = 1 + stretch(site, site.rule.constraint == NotZero, INT_MAX, cap);
    return !--site.left;
}
}  // namespace hardcase

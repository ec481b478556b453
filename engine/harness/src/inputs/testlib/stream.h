// What takes the place of testlib's `inf`: the same reads, but each makes its value and writes it.
namespace hardcase {
struct Text {
    const char *letters;
    Text(const char *text = "") : letters(text) {}
    Text(const std::string &text) : letters(text.c_str()) {}
};

// A pattern, as text or as testlib's class.
struct Form {
    std::string source;
    bool is_given = true;
    Form() : is_given(false) {}
    Form(const char *text) : source(text) {}
    Form(const std::string &text) : source(text) {}
    template <class Compiled, class = decltype(&Compiled::src)>
    Form(const Compiled &compiled) : source(compiled.src()) {}
    const char *letters() const { return is_given ? source.c_str() : 0; }
};

// Two return addresses tell sites apart, even if they read through one helper. Addresses outside
// the program differ from run to run, and are left out.
static Word key_of(void *caller, void *its_caller) {
    Word near = Word(caller) - Word(&key_of), far = Word(its_caller) - Word(&key_of);
    return mix(near ^ mix(far > -(1 << 26) && far < 1 << 26 ? far : 0)) >> 1 | 1;
}

#define HARDCASE_READ __attribute__((noinline))
#define HARDCASE_KEY key_of(__builtin_return_address(0), __builtin_return_address(1))
#define HARDCASE_SITE(kind, name) visit(HARDCASE_KEY, kind, name)

#define HARDCASE_NUMBERS(Type, one, many, least, greatest)                                       \
    HARDCASE_READ Type one(Type lo = least, Type hi = greatest, Text name = Text()) {            \
        return made(HARDCASE_KEY, lo, hi, name);                                                 \
    }                                                                                            \
    HARDCASE_READ std::vector<Type> many(int size, Type lo, Type hi, Text name = Text(), int = 1) { \
        Word key = HARDCASE_KEY;                                                                 \
        return list<Type>(size, true, [&] { return made(key, lo, hi, name); });                  \
    }                                                                                            \
    HARDCASE_READ std::vector<Type> many(int size, int = 1) {                                    \
        Word key = HARDCASE_KEY;                                                                 \
        return list<Type>(size, true, [&] { return made(key, Type(least), Type(greatest), ""); }); \
    }

#define HARDCASE_STRICT(one, many)                                                               \
    HARDCASE_READ double one(double lo, double hi, int least, int most, Text name = Text()) {    \
        return real(HARDCASE_SITE(Real, name.letters), lo, hi, least, most);                     \
    }                                                                                            \
    HARDCASE_READ std::vector<double> many(int size, double lo, double hi, int least, int most,  \
                                           Text name = Text(), int = 1) {                        \
        Word key = HARDCASE_KEY;                                                                 \
        auto next = [&] { return real(visit(key, Real, name.letters), lo, hi, least, most); };   \
        return list<double>(size, true, next);                                                   \
    }

#define HARDCASE_TEXTS(one, many, into, is_token)                                                \
    HARDCASE_READ std::string one(const Form &form = Form(), Text name = Text()) {               \
        return made(HARDCASE_KEY, form, name, is_token);                                         \
    }                                                                                            \
    HARDCASE_READ void into(std::string &text, const Form &form = Form(), Text name = Text()) {  \
        text = made(HARDCASE_KEY, form, name, is_token);                                         \
    }                                                                                            \
    HARDCASE_READ std::vector<std::string> many(int size, const Form &form, Text name = Text(), int = 1) { \
        Word key = HARDCASE_KEY;                                                                 \
        return list<std::string>(size, is_token, [&] { return made(key, form, name, is_token); }); \
    }                                                                                            \
    HARDCASE_READ std::vector<std::string> many(int size, int = 1) {                             \
        Word key = HARDCASE_KEY;                                                                 \
        return list<std::string>(size, is_token, [&] { return made(key, Form(), "", is_token); }); \
    }

// It derives from the real one for the sake of its fields, and of testlib's own functions.
class Stream : public InStream {
    template <class Integral> static Integral made(Word key, Integral lo, Integral hi, Text name) {
        Wide value = number(visit(key, Integer, name.letters), lo, hi);
        put_number(value);
        return value;
    }
    static double made(Word key, double lo, double hi, Text name) {
        return real(visit(key, Real, name.letters), lo, hi, 0, 6);
    }
    static std::string made(Word key, const Form &form, Text name, bool is_token) {
        return text_at(visit(key, form.is_given ? Patterned : Unpatterned, name.letters), form.letters(), is_token);
    }
    template <class Item, class Next> static std::vector<Item> list(int size, bool is_spaced, Next next) {
        std::vector<Item> items;
        require(size >= 0);
        for (int index = 0; index < size; index++) {
            if (index && is_spaced) put(' ');
            items.push_back(next());
        }
        return items;
    }
    static char fixed(char letter) {
        if (!state) start(), supervise();
        return put(letter), letter;
    }
    static bool ends_file(Word key) {
        if (has_ended || must_go_on || promised) return has_ended;
        Site &site = visit(key, Ending, "");
        has_ended = is_over(site, site.rule.role == Cases ? order.cases : order.cap);
        must_go_on = !has_ended;
        return has_ended;
    }
    static bool ends_line(Word key) {
        bool ends = promised ? promised == '\n' : !has_ended && is_over(visit(key, Ending, ""), order.cap);
        if (ends) put('\n');
        return ends;
    }

public:
    HARDCASE_NUMBERS(int, readInt, readInts, INT_MIN, INT_MAX)
    HARDCASE_NUMBERS(int, readInteger, readIntegers, INT_MIN, INT_MAX)
    HARDCASE_NUMBERS(Word, readLong, readLongs, -LLONG_MAX, LLONG_MAX)
    HARDCASE_NUMBERS(Bits, readUnsignedLong, readUnsignedLongs, 0, ULLONG_MAX)
    HARDCASE_NUMBERS(double, readReal, readReals, -1e9, 1e9)
    HARDCASE_NUMBERS(double, readDouble, readDoubles, -1e9, 1e9)
    HARDCASE_STRICT(readStrictReal, readStrictReals)
    HARDCASE_STRICT(readStrictDouble, readStrictDoubles)
    HARDCASE_TEXTS(readToken, readTokens, readTokenTo, true)
    HARDCASE_TEXTS(readWord, readWords, readWordTo, true)
    HARDCASE_TEXTS(readLine, readLines, readLineTo, false)
    HARDCASE_TEXTS(readString, readStrings, readStringTo, false)

    template <class Unsigned, class = typename std::enable_if<std::is_same<Unsigned, Bits>::value>::type>
    HARDCASE_READ Bits readLong(Unsigned lo, Unsigned hi, Text name = Text()) {
        return made(HARDCASE_KEY, lo, hi, name);
    }

    HARDCASE_READ char curChar() { return has_ended ? EOF : peek(HARDCASE_SITE(Letter, "")); }
    HARDCASE_READ char readChar() { return has_ended ? EOF : fixed(peek(HARDCASE_SITE(Letter, ""))); }
    HARDCASE_READ char nextChar() { return has_ended ? EOF : fixed(peek(HARDCASE_SITE(Letter, ""))); }
    HARDCASE_READ void skipChar() { fixed(peek(HARDCASE_SITE(Letter, ""))); }
    void unreadChar(char letter) {
        if (state && state->bytes && !has_ended) state->bytes--, promised = letter;
    }
    char readChar(char letter) { return fixed(letter); }
    char readSpace() { return fixed(' '); }
    void readEoln() { fixed('\n'); }
    void nextLine() { fixed('\n'); }
    void skipBlanks() {}
    HARDCASE_READ bool eof() { return ends_file(HARDCASE_KEY); }
    HARDCASE_READ bool seekEof() { return ends_file(HARDCASE_KEY); }
    HARDCASE_READ bool eoln() { return ends_line(HARDCASE_KEY); }
    HARDCASE_READ bool seekEoln() { return ends_line(HARDCASE_KEY); }
    void readEof() {
        require(!must_go_on && !promised);
        has_ended = true;
        // The real one is empty, and must be read to its end too.
        ::inf.readEof();
    }
    template <class... Arguments> void init(Arguments... arguments) { ::inf.init(arguments...); }
    void hardcase_ensure(bool holds, int promise) { require(holds, promise); }
};
}  // namespace hardcase

static hardcase::Stream hardcase_inf;
static void hardcase_ensure(bool holds, int promise) { hardcase::require(holds, promise); }

// <cassert> defines `assert` anew each time, so this takes over what glibc's calls. Its declaration
// there becomes that of an overload that nothing uses.
static void hardcase_assert(int line) { hardcase::require(false, line); }
#define __assert_fail(text, file, line, function) hardcase_assert(line)

#define InStream hardcase::Stream
#define inf hardcase_inf
#undef ensure
#undef ensuref
#define ensure(...) hardcase_ensure(bool(__VA_ARGS__), __COUNTER__ + 1)
#define ensuref(holds, ...) hardcase_ensure(bool(holds), __COUNTER__ + 1)

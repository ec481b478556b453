/* Records, or replays, what a C or C++ generator draws. It is included before the generator's own
 * text, and speaks the protocol of record_draws.py.
 *
 * The library's names are redefined as names of ours, so overloads and shadowing work as before.
 * Every draw is really made, and its result is then kept or replaced. */
#pragma GCC system_header
#include <stdio.h>
#include <stdlib.h>

typedef long long hardcase_int;
typedef unsigned long long hardcase_bits;

enum { HARDCASE_RECORD, HARDCASE_RESEED, HARDCASE_REPLAY };
enum { HARDCASE_SIMPLEST_DRAWS = 64, HARDCASE_MOST_EXTRA_DRAWS = 1 << 21, HARDCASE_GAVE_UP = 77 };

struct hardcase_draw {
    hardcase_int value, least, greatest;
};

/* Weak, so that all the files of a program share it. */
__attribute__((weak)) struct hardcase_state {
    int mode;
    int inside; /* Above 0 during a draw that is made of others, which are not recorded. */
    FILE *script, *log;
    hardcase_bits stream, extra, raw_least;
    struct hardcase_draw *draws;
    size_t count, room;
    size_t raw;         /* `count`, just after a draw that may yet be taken modulo something. */
    hardcase_int first; /* Where the range starts that testlib is drawing from. */
} hardcase_now;

/* The script is read whole, since the draws take its place. */
__attribute__((constructor(101))) static void hardcase_start(int count, char **words) {
    char mode[8] = "", *text = 0;
    size_t room = 0;
    FILE *file = hardcase_now.log ? 0 : fopen("draws", "rb");
    if (!file) return;
    ssize_t length = getline(&text, &room, file);
    fclose(file);
    hardcase_now.script = fmemopen(text, length, "r");
    if (fscanf(hardcase_now.script, "%7s", mode) != 1) abort();
    if (!__builtin_strcmp(mode, "reseed")) hardcase_now.mode = HARDCASE_RESEED;
    if (!__builtin_strcmp(mode, "replay")) hardcase_now.mode = HARDCASE_REPLAY;
    hardcase_now.stream = count > 1 ? strtoull(words[1], 0, 10) : 0;
    hardcase_now.log = fopen("draws", "wb");
}

__attribute__((destructor(101))) static void hardcase_save(void) {
    if (!hardcase_now.count) return;
    fwrite(hardcase_now.draws, sizeof *hardcase_now.draws, hardcase_now.count, hardcase_now.log);
    fflush(hardcase_now.log);
    hardcase_now.count = 0;
}

/* SplitMix64, cut down to 0..most. */
static hardcase_bits hardcase_up_to(hardcase_bits most) {
    hardcase_bits bits = hardcase_now.stream += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    bits ^= bits >> 31;
    return most + 1 ? bits % (most + 1) : bits;
}

/* Past the script's end the values are the simplest, and then ever more varied, so that a loop
 * which redraws until it is satisfied comes to an end. */
static hardcase_int hardcase_replayed(hardcase_int least, hardcase_int greatest) {
    hardcase_int value = 0;
    if (hardcase_now.extra || fscanf(hardcase_now.script, "%lld", &value) != 1) hardcase_now.extra++;
    value = value < least ? least : value > greatest ? greatest : value;
    if (hardcase_now.extra <= HARDCASE_SIMPLEST_DRAWS) return value;
    if (hardcase_now.extra > HARDCASE_MOST_EXTRA_DRAWS) _Exit(HARDCASE_GAVE_UP);
    hardcase_bits width = (hardcase_now.extra - HARDCASE_SIMPLEST_DRAWS) / 16 + 1;
    if (width < 63 && ((hardcase_bits)greatest - value) >> width)
        return value + hardcase_up_to((1ULL << width) - 1);
    return least + hardcase_up_to((hardcase_bits)greatest - least);
}

static hardcase_int hardcase_choose(hardcase_int least, hardcase_int greatest, hardcase_int value) {
    struct hardcase_state *now = &hardcase_now;
    if (now->inside) return value;
    if (now->mode == HARDCASE_RESEED) value = least + hardcase_up_to((hardcase_bits)greatest - least);
    if (now->mode == HARDCASE_REPLAY) value = hardcase_replayed(least, greatest);
    if (now->count == now->room) {
        now->room = 2 * now->room + 256;
        now->draws = (struct hardcase_draw *)realloc(now->draws, now->room * sizeof *now->draws);
    }
    struct hardcase_draw draw = {value, least, greatest};
    now->draws[now->count++] = draw;
    return value;
}

/* Numbers of 64 bits are recorded as signed ones. */
static hardcase_bits hardcase_unsigned(hardcase_bits least, hardcase_bits greatest, hardcase_bits value) {
    if (!(greatest >> 63)) return hardcase_choose(least, greatest, value);
    hardcase_bits span = greatest - least;
    hardcase_int lowest = span >> 63 ? -__LONG_LONG_MAX__ - 1 : 0;
    hardcase_bits offset = hardcase_choose(lowest, lowest ? __LONG_LONG_MAX__ : span, value - least);
    return least + (offset > span ? offset - span - 1 : offset);
}

/* It is counted from `least`, which is 1 for some engines. */
static hardcase_bits hardcase_raw(hardcase_bits least, hardcase_bits greatest, hardcase_bits value) {
    value = least + hardcase_unsigned(0, greatest - least, value - least);
    if (!hardcase_now.inside) hardcase_now.raw = hardcase_now.count, hardcase_now.raw_least = least;
    return value;
}

/* Only the remainder of a raw draw matters, so that is recorded in its place. Gives what to take
 * from `value` so that a replayed remainder is just that. */
static int hardcase_reduce(size_t raw, hardcase_bits value, hardcase_int modulus) {
    struct hardcase_draw *draw = raw ? &hardcase_now.draws[raw - 1] : 0;
    if (!draw || modulus <= 0 || modulus > draw->greatest) return 0;
    hardcase_bits least = value - draw->value;
    if (least != hardcase_now.raw_least) return 0;
    int excess = hardcase_now.mode == HARDCASE_REPLAY ? least : 0;
    struct hardcase_draw remainder = {(hardcase_int)((value - excess) % modulus), 0, modulus - 1};
    *draw = remainder;
    hardcase_now.raw = 0;
    return excess;
}

static int hardcase_rand(void) { return hardcase_raw(0, RAND_MAX, rand()); }
static long hardcase_random(void) { return hardcase_raw(0, 0x7FFFFFFF, random()); }

/* In the copy that is compiled, `f() % n` is spelt HARDCASE_MODULO(f(), n). */
#ifndef __cplusplus
#define HARDCASE_MODULO(call, modulus)                                    \
    ({                                                                    \
        __auto_type hardcase_value = (hardcase_now.raw = 0, call);        \
        size_t hardcase_place = hardcase_now.raw;                         \
        __auto_type hardcase_modulus = (modulus);                         \
        hardcase_reduce(hardcase_place, hardcase_value, hardcase_modulus); \
        hardcase_value % hardcase_modulus;                                \
    })
#else
#define HARDCASE_MODULO(call, modulus) hardcase_::dividend((hardcase_now.raw = 0, call)) % modulus

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

namespace hardcase_ {
template <class T> struct Dividend {
    T value;
    size_t raw;
    template <class M> auto operator%(M modulus) -> decltype(value % modulus) {
        value -= hardcase_reduce(raw, value, modulus);
        return value % modulus;
    }
};

template <class T> Dividend<T> dividend(T value) { return {value, hardcase_now.raw}; }

template <class T> struct Setting {
    T &place, old;
    Setting(T &place, T value) : place(place), old(place) { place = value; }
    ~Setting() { place = old; }
};

template <class F> auto unrecorded(F draw) -> decltype(draw()) {
    Setting<int> inside(hardcase_now.inside, 1);
    return draw();
}

template <class Real> struct Engine : Real {
    using Real::Real;
    typename Real::result_type operator()() {
        return hardcase_raw(Real::min(), Real::max(), Real::operator()());
    }
};

/* `mix` shuffles indexes. Each place then chooses how far ahead its item is, so 0s keep the order. */
template <class Iterator, class Mix> void reorder(Iterator first, Iterator last, Mix mix) {
    std::vector<size_t> item_at(last - first);
    std::iota(item_at.begin(), item_at.end(), 0);
    std::vector<size_t> place_of = item_at, wanted = item_at;
    unrecorded([&] { mix(wanted); });
    for (size_t at = 0; at + 1 < wanted.size(); at++) {
        size_t from = at + hardcase_choose(0, wanted.size() - 1 - at, place_of[wanted[at]] - at);
        if (from != at) std::iter_swap(first + at, first + from);
        std::swap(place_of[item_at[at]], place_of[item_at[from]]);
        std::swap(item_at[at], item_at[from]);
    }
}

typedef std::vector<size_t> &Indexes;
}  // namespace hardcase_

namespace std {
using ::hardcase_rand;
typedef hardcase_::Engine<mt19937> hardcase_mt19937;
typedef hardcase_::Engine<mt19937_64> hardcase_mt19937_64;
typedef hardcase_::Engine<minstd_rand> hardcase_minstd_rand;
typedef hardcase_::Engine<minstd_rand0> hardcase_minstd_rand0;
typedef hardcase_::Engine<default_random_engine> hardcase_default_random_engine;
typedef hardcase_::Engine<ranlux24> hardcase_ranlux24;
typedef hardcase_::Engine<ranlux48> hardcase_ranlux48;
typedef hardcase_::Engine<knuth_b> hardcase_knuth_b;
typedef hardcase_::Engine<random_device> hardcase_random_device;

template <class T = int> struct hardcase_uniform_int : uniform_int_distribution<T> {
    typedef uniform_int_distribution<T> Real;
    hardcase_uniform_int() {}
    explicit hardcase_uniform_int(T least, T greatest = numeric_limits<T>::max()) : Real(least, greatest) {}
    explicit hardcase_uniform_int(const typename Real::param_type &range) : Real(range) {}
    template <class E> T operator()(E &engine) { return (*this)(engine, this->param()); }
    template <class E> T operator()(E &engine, const typename Real::param_type &range) {
        T value = hardcase_::unrecorded([&] { return Real::operator()(engine, range); });
        if (is_signed<T>::value) return hardcase_choose(range.a(), range.b(), value);
        return hardcase_unsigned(range.a(), range.b(), value);
    }
};

template <class I, class E> void hardcase_shuffle(I first, I last, E &&engine) {
    hardcase_::reorder(first, last, [&](hardcase_::Indexes all) { std::shuffle(all.begin(), all.end(), engine); });
}

#if defined __GLIBCXX__ && !defined HARDCASE_TESTLIB
template <class I, class... F> void hardcase_random_shuffle(I first, I last, F &&...below) {
    hardcase_::reorder(first, last, [&](hardcase_::Indexes all) { std::random_shuffle(all.begin(), all.end(), below...); });
}
#define random_shuffle hardcase_random_shuffle
#endif
}  // namespace std

#ifdef HARDCASE_TESTLIB
namespace hardcase_ {
/* The bits from which testlib makes a number below `count`. It takes the high bits for a small
 * power of two. Otherwise it takes the remainder, and draws again past the last whole multiple. */
static hardcase_int testlib_bits(hardcase_int count, int width, hardcase_int real) {
    if (!count) return real;
    bool by_high_bits = width < 32 && !(count & (count - 1));
    bool records = hardcase_now.mode == HARDCASE_RECORD || hardcase_now.inside;
    hardcase_int step = by_high_bits ? (1LL << width) / count : 1, first = hardcase_now.first;
    if (records && !by_high_bits && real >= (hardcase_int)((1ULL << width) - 1) / count * count) return real;
    hardcase_int value = hardcase_choose(first, first + (count - 1), first + real / step % count);
    return records ? real : (value - first) * step;
}
}  // namespace hardcase_

/* All of testlib's draws go through one private method. Its argument tells the uses apart: the
 * definition, a number below the `n` that is in scope, or one half of a fraction. */
#define nextBits(argument) HARDCASE_BITS_##argument)
#define HARDCASE_BITS_int hardcase_unused(); enum { n = 0 }; long long hardcase_real_bits(int
#define HARDCASE_BITS_31 hardcase_::testlib_bits(n, 31, hardcase_real_bits(31)
#define HARDCASE_BITS_63 hardcase_::testlib_bits(n, 63, hardcase_real_bits(63)
#define HARDCASE_BITS_26 hardcase_::testlib_bits(1 << 26, 26, hardcase_real_bits(26)
#define HARDCASE_BITS_27 hardcase_::testlib_bits(1 << 27, 27, hardcase_real_bits(27)
#define HARDCASE_BITS_32 hardcase_real_bits(32
#define HARDCASE_BITS_lowerBitCount hardcase_real_bits(lowerBitCount
#include HARDCASE_TESTLIB
#undef nextBits

template <class I> void hardcase_shuffle(I first, I last) {
    hardcase_::reorder(first, last, [](hardcase_::Indexes all) { ::shuffle(all.begin(), all.end()); });
}

namespace hardcase_ {
template <class T> typename std::enable_if<std::is_integral<T>::value, hardcase_int>::type whole(T value, int) { return value; }
template <class T> hardcase_int whole(const T &, long) { return 0; }

/* Says where ranges start, so that values shrink towards 0, and permutations towards order. It is a
 * template because an older testlib lacks some of these methods. */
template <class Real> struct Testlib : Real {
    template <class... A> auto next(A... all) { return Real::next(all...); }
    template <class A, class B> auto next(A from, B to) {
        Setting<hardcase_int> first(hardcase_now.first, whole(from, 0));
        return Real::next(from, to);
    }
    template <class... A> auto wnext(A... all) { return Real::wnext(all...); }
    template <class A, class B, class C> auto wnext(A from, B to, C weight) {
        Setting<hardcase_int> first(hardcase_now.first, whole(from, 0));
        return Real::wnext(from, to, weight);
    }
    template <class T> std::vector<T> distinct(int size, T below) { return Real::distinct(size, below); }
    template <class T> std::vector<T> distinct(int size, T from, T to) {
        Setting<hardcase_int> first(hardcase_now.first, from);
        return Real::distinct(size, from, to);
    }
    template <class T, class E = T> std::vector<E> perm(T size, E first = 0) {
        std::vector<E> items(size);
        std::iota(items.begin(), items.end(), first);
        hardcase_shuffle(items.begin(), items.end());
        return items;
    }
};
}  // namespace hardcase_

static hardcase_::Testlib<random_t> &hardcase_rnd = static_cast<hardcase_::Testlib<random_t> &>(rnd);
#define rnd hardcase_rnd
#endif

#define mt19937 hardcase_mt19937
#define mt19937_64 hardcase_mt19937_64
#define minstd_rand hardcase_minstd_rand
#define minstd_rand0 hardcase_minstd_rand0
#define default_random_engine hardcase_default_random_engine
#define ranlux24 hardcase_ranlux24
#define ranlux48 hardcase_ranlux48
#define knuth_b hardcase_knuth_b
#define random_device hardcase_random_device
#define uniform_int_distribution hardcase_uniform_int
#define shuffle hardcase_shuffle
#endif

#define rand hardcase_rand
#define random hardcase_random

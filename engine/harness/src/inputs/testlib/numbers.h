// Choosing a number: with a bias, and within the size.
namespace hardcase {
static Wide clamp(Wide value, Wide lo, Wide hi) { return value > hi ? hi : value < lo ? lo : value; }

static Bits luck;
// Whether this draw is a second try, which leaves the bias behind.
static bool salted, is_repeated;
static Bits roll() { return mix(luck += 0x9e3779b97f4a7c15ULL); }
static Wide between(Wide lo, Wide hi) { return hi <= lo ? lo : lo + (Wide(roll() >> 1) * (hi - lo + 1) >> 63); }
static Wide any_magnitude(Wide most) {
    int bits = 64 - __builtin_clzll(Bits(most) | 1);
    return between(0, std::min(most, Wide(1) << int(between(0, bits))));
}

// What a site keeps to for the whole input.
static Bits character(const Site &site) { return mix(order.seed ^ mix(site.seen.key)); }

// Every choice goes through here. Values past 63 bits are recorded as negative.
template <class Make> static Wide draw(Site &site, Wide lo, Wide hi, Make make) {
    Word at = state->seen.draws++;
    if (at >= most_draws()) give_up(TooLarge);
    bool wraps = hi > LLONG_MAX;
    Wide value;
    if (order.mode == Replay) {
        Word given = at < replayed_count ? replayed[at] : 0;
        value = wraps ? Wide(Bits(given)) : Wide(given);
    } else {
        static Word drawn[MOST_SITES];
        luck = character(site) + mix(drawn[state->current]++ << 16 | salts[at]);
        salted = salts[at] || is_repeated;
        value = make();
    }
    value = clamp(value, lo, hi);
    if (records()) {
        draws[at][0] = Word(value);
        draws[at][1] = wraps ? LLONG_MIN : Word(lo), draws[at][2] = wraps ? LLONG_MAX : Word(hi);
    }
    return value;
}

static Wide recent[8];
static Word recent_count;

static Wide styled(Bits style, Wide lo, Wide hi) {
    static const int widths[] = {1, 2, 2, 3, 4, 9, 20, 100};
    Wide zero = clamp(0, lo, hi), width = widths[style >> 4 & 7];
    int way = style & 15;
    if (order.size == Tiny && !salted) way = 5, width = 3;
    if (way < 5) return between(lo, hi);
    if (way < 10) return between(std::max(lo, zero - width), std::min(hi, zero + width));
    if (way == 10) return between(std::max(lo, hi - width), hi);
    if (way == 11) return lo < zero ? between(lo, std::min(hi, lo + width)) : between((lo + hi) / 2, hi);
    if (way == 12) return luck = style + Bits(between(0, width)), between(lo, hi);
    bool is_negative = hi == zero || (lo < zero && roll() & 1);
    return is_negative ? zero - any_magnitude(zero - lo) : zero + any_magnitude(hi - zero);
}

static Wide biased(Site &site, Wide lo, Wide hi) {
    if (hi <= lo) return lo;
    if (salted) return styled(roll(), lo, hi);
    if (order.style == Smallest) return lo;
    if (order.style == Largest) return hi;
    if (order.style != Biased) return between(lo, hi);
    if (order.size == Max && site.seen.visits == 1 && roll() & 1) return hi - any_magnitude(hi - lo) / 2;
    static const int rates[] = {0, 0, 0, 8, 16, 32, 64, 120};
    Bits settings = mix(order.seed), chance = roll();
    int on_bound = order.size == Tiny ? 0 : rates[settings & 7], echo = rates[settings >> 3 & 7];
    if (int(chance & 255) < on_bound) {
        Wide near[] = {lo, hi, lo, hi, 0, hi, lo + 1, hi - 1};
        return clamp(near[chance >> 8 & 7], lo, hi);
    }
    Wide earlier = recent[chance >> 8 & 7];
    if (int(chance & 255) < on_bound + echo && lo <= earlier && earlier <= hi) return earlier;
    // Half the time, sites with one range share a style, so that their values meet.
    return styled(settings & 64 ? mix(settings ^ Bits(hi)) : character(site), lo, hi);
}

// The part of a count's range that the size allows.
static void fit(Wide &lo, Wide &hi, Wide cap) {
    if (hi < 0) return;
    lo = std::max<Wide>(lo, 0);
    hi = std::min(hi, lo > cap && cap > 1 ? lo + 2 : std::max(lo, cap));
}

static Wide some_count(Wide lo, Wide hi) {
    if (salted) return roll() & 1 ? between(lo, hi) : lo + any_magnitude(hi - lo);
    if (is_learning()) return between(hi - lo < 6 ? lo : hi - (hi - lo) / 3, hi);
    int way = roll() & 15;
    if (order.style != Biased && order.style != Even) return hi;
    if (order.size == Max) return way < 12 ? hi : way == 12 ? hi - 1 : between(lo, hi);
    if (order.size == Medium && way < 8) return way < 2 ? hi : lo + any_magnitude(hi - lo);
    return between(lo, hi);
}

// A length or a number of rounds, which the validator does not read as a number.
static Word stretch(Site &site, Wide lo, Wide hi, Wide cap) {
    if (lo == hi) return lo;
    site.seen.longest = std::max(site.seen.longest, Word(hi));
    Wide limit = hi;
    fit(lo, hi, cap);
    Word length = draw(site, lo, hi, [&] { return some_count(lo, hi); });
    state->seen.was_capped |= hi < limit && limit < INT_MAX;
    state->seen.was_cut |= salted && length < hi / 2 && site.seen.visits == 1;
    return length;
}
}  // namespace hardcase

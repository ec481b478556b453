// Ways to choose a number that keep some promise. wire.rs lists them.
namespace hardcase {
// Whether the site has not had this pair in this round. It is then noted.
static bool is_new(const Site &site, Wide first, Wide second = 0) {
    static const Bits slots = 2 * order.budget + 1;
    static Bits *table = (Bits *)calloc(slots, sizeof(Bits));
    Bits hash = mix(mix(mix(site.seen.key + (site.round << 32)) + Bits(first)) + Bits(second)) | 1;
    Bits at = hash % slots;
    while (table[at] && table[at] != hash) at = (at + 1) % slots;
    return table[at] != hash && (table[at] = hash);
}

// Where a shuffle of 0..count, fixed for the round, puts `index`.
static Wide shuffled(const Site &site, Wide index, Wide count) {
    int bits = 64 - __builtin_clzll(Bits(count - 1) | 1);
    Bits mask = ~0ULL >> (64 - bits), at = index, key = character(site) + site.round;
    do {
        for (int step = 0; step < 3; step++)
            at = (at * (mix(key + step) | 1) + (key >> 20)) & mask, at ^= at >> (bits / 2 + 1);
    } while (at >= count);
    return at;
}

static bool is_prime(Bits number) {
    static const Bits bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (Bits base : bases)
        if (number < 2 || number % base == 0) return number == base;
    auto times = [&](Bits a, Bits b) { return Bits((unsigned __int128)a * b % number); };
    // Fermat's test. The validator catches the rare number that fools it.
    Bits power = 1, square = 2;
    for (Bits rest = number - 1; rest; rest /= 2, square = times(square, square))
        if (rest & 1) power = times(power, square);
    return power == 1;
}

// What an earlier read asks of one that is soon to come, by its number among the values.
// Bounds the wrong way round ask for anything but the number between them.
static struct Wish { Word value; Wide lo, hi; } wishes[4];
static void wish(int ahead, Wide lo, Wide hi) {
    Word value = state->seen.values + ahead;
    wishes[value & 3] = Wish{value, lo, hi};
}

// The largest count since this case began: no list is likely to be longer.
static Word longest = 1;

static Wide parent_of(const Site &site, Wide child) {
    int way = order.style == Path ? 0 : order.style == Star ? 1 : order.style == Biased ? character(site) >> 20 & 7 : 7;
    if (salted || way > 3) return between(0, child - 1);
    Wide parents[] = {child - 1, 0, (child - 1) / 2, between(std::max<Wide>(0, child - 3), child - 1)};
    return parents[way];
}

// Chooses both ends. A spanning tree comes first, if the constraint asks for one.
static Wide edge(Site &site, Constraint constraint, Wide lo, Wide hi) {
    Wide count = hi - lo + 1, from = 0, to = 0;
    bool spans = constraint == Tree || constraint == TreeDown || constraint == TreeUp;
    if (spans && site.edges + 1 < count) {
        to = ++site.edges, from = parent_of(site, to);
        if (constraint == Tree) from = shuffled(site, from, count), to = shuffled(site, to, count);
        is_new(site, std::min(from, to), std::max(from, to));
    } else {
        for (int tried = 0; tried < 200; tried++) {
            from = (tried ? between(lo, hi) : biased(site, lo, hi)) - lo;
            to = (tried > 1 ? between(lo, hi) : biased(site, lo, hi)) - lo;
            if (from > to) std::swap(from, to);
            if (from != to && is_new(site, from, to)) break;
        }
    }
    bool is_directed = constraint == TreeDown || constraint == Forward;
    if (constraint == TreeUp || (!is_directed && roll() & 1)) std::swap(from, to);
    wish(1, lo + to, lo + to);
    return lo + from;
}

// The next of a sorted list, leaving room for those to come.
static Wide rising(Site &site, Wide last, Wide lo, Wide hi, int gap) {
    Wide from = site.index ? std::max(lo, last + gap) : lo, to_come = std::max<Word>(1, longest - site.index);
    Wide room = std::max<Wide>(0, hi - from - gap * (to_come - 1));
    return from + biased(site, 0, std::min(room, (2 * room + between(0, to_come)) / (to_come + 1)));
}

static Wide unused(Site &site, Wide lo, Wide hi) {
    if (site.index > hi - lo) site.index = 0, site.round++;
    if (hi - lo < 4 * Wide(longest) && !salted) {
        Wide value = lo + (order.style == Smallest ? site.index : shuffled(site, site.index, hi - lo + 1));
        if (is_new(site, value)) return value;
    }
    Wide value = biased(site, lo, hi);
    for (int tried = 0; tried < 200 && !is_new(site, value); tried++) value = between(lo, hi);
    return value;
}

static Word last_of(Word key) {
    for (Site *site = state->sites; site < state->sites + state->seen.sites; site++)
        if (site->seen.key == key) return site->seen.last;
    return 1;
}

// A constraint that allows one value only, such as a push and never a pop, is mixed with free choices.
static bool holds_back(const Site &site) {
    if (is_learning() || order.style != Biased || salted) return true;
    if (order.size == Max) return site.index < 50 || (roll() & 3) <= character(site) % 3;
    return (roll() & 3) < character(site) % 4;
}

static Wide in_manner(Site &site, Wide lo, Wide hi) {
    auto any = [&](Wide from, Wide to) {
        from = clamp(from, lo, hi), to = clamp(to, from, hi);
        bool counts = site.rule.role > Bound || (site.rule.role == Bound && site.seen.visits == 1);
        return counts ? some_count(from, to) : biased(site, from, to);
    };
    Constraint constraint = Constraint(site.rule.constraint);
    static const Constraint shapes[] = {Rising, Rising, Falling, Constant};
    Bits shape = character(site) >> 32 & 31;
    if (constraint >= Constant && !holds_back(site)) return any(lo, hi);
    if (constraint == Free && site.rule.role == Value && order.style == Biased && !salted && shape < 4 && site.index)
        constraint = shapes[shape];
    Wide last = site.seen.last, value;
    switch (constraint) {
    case NotZero: return (value = any(lo, hi)) ? value : hi > 0 ? 1 : -1;
    case NotTop: return any(lo, hi - 1);
    case NotNext: return value = any(lo, hi), wish(1, value + 1, value - 1), value;
    case NotAboveNext: return value = any(lo, hi), wish(1, value, LLONG_MAX), value;
    case BelowNext: return value = any(lo, hi - 1), wish(1, value + 1, LLONG_MAX), value;
    case NotAboveSecond: return value = any(lo, hi), wish(2, value, LLONG_MAX), value;
    case BelowSecond: return value = any(lo, hi - 1), wish(2, value + 1, LLONG_MAX), value;
    case AtMostOther: return any(lo < 0 ? 1 : lo, last_of(site.rule.other));
    case BelowOther: return any(0, last_of(site.rule.other) - 1);
    case AtLeastOther: return any(last_of(site.rule.other), hi);
    case Distinct: return unused(site, lo, hi);
    case Pairs:
        value = any(lo, hi);
        for (int tried = 0; tried < 200 && !is_new(site, recent[(recent_count - 1) & 7], value); tried++)
            value = between(lo, hi);
        return value;
    case Simple: case Forward: case Tree: case TreeDown: case TreeUp: return edge(site, constraint, lo, hi);
    case Parent: return lo + parent_of(site, site.index + 1);
    case Rising: return rising(site, last, lo, hi, 0);
    case Increasing: return rising(site, last, lo, hi, 1);
    case Falling: return -rising(site, -last, -hi, -lo, 0);
    case Decreasing: return -rising(site, -last, -hi, -lo, 1);
    case Convex: case Concave: {
        Wide away = site.index - Wide(character(site) % longest), span = Wide(longest) * longest;
        luck = character(site);
        value = away * away * any_magnitude((hi - lo) / span) + (away < 0 ? -away : away) * ((hi - lo) < span);
        return constraint == Convex ? lo + value : hi - value;
    }
    case Odd: return (value = any(lo, hi) | 1) > hi ? value - 2 : value;
    case Double: return (value = any(lo, hi) & ~Wide(1)) < lo ? value + 2 : value;
    case Prime:
        for (value = std::max<Wide>(2, any(lo, hi)); !is_prime(value);) value--;
        while (value < lo || !is_prime(value)) value++;
        return value;
    case PowerOfTwo: return Wide(1) << (63 - __builtin_clzll(Bits(any(1, hi)) | 1));
    case Billion: return any(1, 1000000000);
    case UpTo1e5: return any(1, 100000);
    case Hundred: return any(1, 100);
    case Index: return lo + site.index;
    case Constant: return site.index ? last : any(lo, hi);
    case Least: return 0;
    case Most: return hi;
    default: return any(lo, hi);
    }
}

// A count begins new lists at the sites that follow it.
static void begin_lists(Site &count) {
    longest = 1;
    for (Site *site = state->sites; site < state->sites + state->seen.sites; site++) {
        if (site > &count) site->index = site->edges = 0, site->round++;
        else if (site->rule.role != Value) longest = std::max(longest, site->seen.last);
    }
}

// Whether it is time for the zeros that end the last case.
static bool is_closing() {
    Word cases = order.cases > 1000 ? 1 : 1 + mix(order.seed + 1) % order.cases;
    return order.closes && state->sites[0].seen.visits > cases;
}

static Wide number(Site &site, Wide lo, Wide hi) {
    require(lo <= hi);
    hi = std::max(lo, hi);
    Word least = Word(clamp(lo, LLONG_MIN, LLONG_MAX)), greatest = Word(clamp(hi, LLONG_MIN, LLONG_MAX));
    site.seen.lo = site.seen.visits == 1 ? least : std::min(site.seen.lo, least);
    site.seen.hi = site.seen.visits == 1 ? greatest : std::max(site.seen.hi, greatest);
    Word role = site.rule.role;
    bool is_probed = site.seen.key == order.probed;
    if (role != Value && !is_probed) fit(lo, hi, role == Cases ? order.cases : order.cap);
    Wide value = draw(site, lo, hi, [&] {
        const Wish &asked = wishes[state->seen.values & 3];
        if (is_closing()) return Wide(0);
        if (is_probed) return Wide(order.probe);
        if (asked.value != state->seen.values) return in_manner(site, lo, hi);
        if (asked.lo == asked.hi) return asked.lo;
        if (asked.lo < asked.hi) return in_manner(site, clamp(asked.lo, lo, hi), clamp(asked.hi, lo, hi));
        Wide other = in_manner(site, lo, hi);
        return other != asked.lo - 1 ? other : other < hi && (other == lo || roll() & 1) ? other + 1 : other - 1;
    });
    if (role != Value && !is_closing()) {
        bool has_limit = greatest != INT_MAX && greatest != LLONG_MAX;
        state->seen.was_capped |= has_limit && hi < greatest && (role != Cases || order.cases > 1);
        state->seen.was_cut |= salted && value < hi / 2 && site.seen.visits == 1;
    }
    site.seen.last = Word(recent[recent_count++ & 7] = value);
    site.index++;
    if (role > Bound || (role == Bound && site.seen.visits == 1)) begin_lists(site);
    return value;
}
}  // namespace hardcase

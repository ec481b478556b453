//! C and C++ generators, shrunk through their draws with no validator.

use crate::needs;
use crate::support::Desk;

/// The shape of testlib's interface, around arithmetic of its own.
const TINY_TESTLIB: &str = r"#pragma once
    #include <cstdlib>
    #include <utility>
    class random_t {
        long long nextBits(int bits) { return (state = state * 6364136223846793005 + 1) >> (64 - bits); }
    public:
        unsigned long long state;
        int next(int n) { return n & (n - 1) ? nextBits(31) % n : nextBits(31) * n >> 31; }
        int next(int from, int to) { return from + next(to - from + 1); }
        int wnext(int n, int) { return next(n); }
    } rnd;
    void registerGen(int, char **words, int) { rnd.state = atoi(words[1]) * 2654435761ULL; }
    template <class I> void shuffle(I first, I last) {
        for (int i = 1; i < last - first; i++) std::swap(first[i], first[rnd.next(i + 1)]);
    }";

/// Counts the numbers, and counts twice any that is over LIMIT.
const COUNT: &str = r#"#include <stdio.h>
    int main(void) {
        long long value, count = 0;
        while (scanf("%lld", &value) == 1) count += 1 + (value > LIMIT);
        printf("%lld\n", count);
    }"#;

/// The smallest failing input, and the warnings.
fn shrunk(desk: &Desk, name: &str, generator: &str) -> (String, String) {
    desk.write(name, generator)
        .write("right.c", COUNT.replace("LIMIT", "1e18"))
        .write("wrong.c", COUNT.replace("LIMIT", "500"));
    let ran = desk.run(&format!("stress {name} wrong.c --oracle right.c --seed 1 --json")).exits(1);
    (ran.json()["findings"][0]["input"].as_str().unwrap().to_owned(), ran.stderr)
}

#[test]
fn remainders_of_rand_are_shrunk_whatever_the_seed_is_taken_from() {
    needs!("gcc");
    let generator = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(int count, char **words) {
            srand(SEED);
            int n = rand() % 90 + 1;
            printf("%d\n", n);
            while (n--) printf("%ld\n", 1 + random() % 1000000);
        }"#;
    for (seed, is_reseeded) in [("atoi(words[1])", false), ("getpid()", true)] {
        let (input, said) = shrunk(&Desk::new(), "gen.c", &generator.replace("SEED", seed));
        assert_eq!(input, "1\n501\n");
        assert_eq!(said.contains("hardcase does the seeding"), is_reseeded, "{said}");
    }
}

#[test]
fn engines_distributions_shuffles_and_redraws_are_shrunk() {
    needs!("gcc", "g++");
    let generator = r#"#include <algorithm>
        #include <cstdio>
        #include <random>
        using namespace std;
        int main(int, char **words) {
            mt19937_64 rng(atoi(words[1]));
            minstd_rand other(rng());
            int order[] = {1, 2, 3, 4}, first = other() % 50, second;
            shuffle(order, order + 4, rng);
            do second = rng() % 50; while (second == first);
            printf("%d %d\n", first, second);
            for (int item : order) printf("%d ", item);
            printf("%.0f ", uniform_real_distribution<>(7, 99)(rng));
            printf("%d ", uniform_int_distribution<>(-1e9, 400)(other));
            for (int n = rng() % 30 + 1; n--;) printf("%d\n", int(rng() % 100000));
        }"#;
    let (input, _) = shrunk(&Desk::new(), "gen.cpp", generator);
    assert_eq!(input, "0 1\n1 2 3 4 7 0 501\n");
}

#[test]
fn testlibs_draws_are_shrunk_towards_zero_and_order() {
    needs!("gcc", "g++");
    let generator = r#"#include "testlib.h"
        #include <cstdio>
        int main(int count, char **words) {
            registerGen(count, words, 1);
            int order[] = {1, 2, 3};
            shuffle(order, order + 3);
            for (int item : order) printf("%d ", item);
            printf("%d ", rnd.next(-100000, 400));
            for (int n = rnd.next(1, 32); n--;) printf("%d\n", rnd.next(100000));
        }"#;
    let desk = Desk::new();
    desk.write("testlib.h", TINY_TESTLIB);
    assert_eq!(shrunk(&desk, "gen.cpp", generator).0, "1 2 3 0 501\n");
}

#[test]
fn a_copy_that_does_not_compile_or_prints_something_else_is_not_used() {
    needs!("gcc");
    for difference in ["#error", "puts(\"7\");"] {
        let (desk, generator) = (
            Desk::new(),
            format!(
                "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) {{\n\
             #ifdef rand\n{difference}\n#endif\n\
             srand(atoi(words[1])); printf(\"%d\\n\", rand() % 100000); }}"
            ),
        );
        shrunk(&desk, "gen.c", &generator);
        let ran = desk.run("stress gen.c wrong.c --oracle right.c --seed 1 --state fresh");
        ran.exits(1).says("only other seeds were tried");
    }
}

//! The one table that ties each problem's rules, generator, solver and oracle together.
//!
//! It is a crate of its own so that fuzz targets can use it without instrumenting the command.

use hardcase_core::{
    AnswerOf, BuiltIn, CaseOf, Family, File, Plant, Problem, Relation, Rules, RulesSource, Source,
    Subject,
};

macro_rules! catalogue {
    ($($module:ident::$name:ident,)*) => {
        $(
            #[doc = concat!("The `", stringify!($module), "` problem.")]
            pub struct $name;

            impl Problem for $name {
                type Rules = hardcase_problems::$module::$name;

                const TINY_DOMAIN: &'static str = hardcase_generators::$module::TINY_DOMAIN;
                const ORACLE_REACH: &'static str = hardcase_oracles::$module::REACH;
                const FAMILIES: &'static [Family<Self::Rules>] =
                    hardcase_generators::$module::FAMILIES;
                const RELATIONS: &'static [Relation<Self::Rules>] =
                    hardcase_generators::$module::RELATIONS;
                const PLANT: Option<Plant<Self::Rules>> = hardcase_generators::$module::PLANT;

                fn generate(source: &mut Source) -> Option<CaseOf<Self>> {
                    hardcase_generators::$module::generate(source)
                }

                fn solve(case: &CaseOf<Self>) -> AnswerOf<Self> {
                    hardcase_solvers::$module::solve(case)
                }

                fn oracle(case: &CaseOf<Self>) -> AnswerOf<Self> {
                    hardcase_oracles::$module::solve(case)
                }

                fn oracle_steps(case: &CaseOf<Self>) -> f64 {
                    hardcase_oracles::$module::steps(case)
                }

                fn files() -> Vec<File> {
                    hardcase_problems::files(Self::Rules::NAME)
                }
            }
        )*

        /// Every problem of the catalogue, with the source of its rules for `export`.
        pub fn built_ins() -> Vec<BuiltIn> {
            vec![$(BuiltIn {
                rules: Some(|| RulesSource {
                    type_path: concat!(stringify!($module), "::", stringify!($name)),
                    modules: hardcase_problems::sources(stringify!($module)),
                    has_checker: hardcase_problems::$module::$name::CHECKER.is_some(),
                }),
                ..BuiltIn::of::<$name>()
            }),*]
        }

        /// The same, ready to be judged.
        pub fn subjects() -> Vec<Subject> {
            vec![$(Subject::of::<$name>()),*]
        }
    };
}

catalogue! {
    checkers::Checkers,
    checkers_gold::CheckersGold,
    combat::Combat,
    clock::Clock,
    collatz::Collatz,
    encryption::Encryption,
    gradient::Gradient,
    invasion::Invasion,
    mortgage::Mortgage,
    polygon::Polygon,
    expression::Expression,
    domino::Domino,
}

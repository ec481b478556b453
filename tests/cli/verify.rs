use crate::support::Desk;

#[test]
fn a_run_rests_on_every_kind_of_evidence_and_reaches_full_size() {
    let json = Desk::new().run("verify invasion --seed 1 --cases 4300 --json").exits(0).json();
    assert_eq!((&json["seed"], &json["cases"]), (&1.into(), &4300.into()));
    let problem = &json["problems"][0];
    for basis in ["oracle", "planted", "relations", "stored"] {
        assert!(problem["bases"][basis].as_u64().unwrap() > 0, "{problem}");
    }
    assert_eq!(problem["bases"]["unchecked"], 0);
    assert_eq!(problem["sizes"]["max"], 3);
}

#[test]
fn the_table_names_every_problem() {
    let desk = Desk::new();
    let ran = desk
        .run("verify --cases 300")
        .exits(0)
        .says("distinct")
        .says("cases/s")
        .says("% impossible");
    for problem in desk.run("list --json").json()["problems"].as_array().unwrap() {
        assert!(ran.stdout.contains(&format!("\n{} ", problem["name"].as_str().unwrap())));
    }
    assert_eq!(ran.stderr, "", "no progress bar off a terminal");
}

#[test]
fn enumeration_says_how_many_and_whether_it_finished() {
    let desk = Desk::new();
    let whole = desk.run("verify expression --exhaustive --json").exits(0).json();
    assert_eq!((&whole["cases"], &whole["finished"]), (&18_724.into(), &true.into()));
    let part = desk.run("verify expression --exhaustive --json --cases 18723").exits(0).json();
    assert_eq!((&part["cases"], &part["finished"]), (&18_723.into(), &false.into()));
}

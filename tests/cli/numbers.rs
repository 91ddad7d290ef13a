use serde_json::json;

use crate::home::{Home, assert_says};

#[test]
fn every_number_is_read_as_people_type_it() {
    let home = Home::empty();
    home.write("project/CLAUDE.md", "Be brief.");
    let simulate = |budget| {
        home.json(&format!("simulate lesson:out-of-room --strategy summarise --budget {budget} --digest-tokens 0,5k"))
    };
    for typed in ["10.000", "10,000", "10k", "10'000"] {
        assert_eq!(simulate(typed), simulate("10000"), "{typed}");
        let checks = &home.json(&format!("budget project --limit instructions={typed}"))["checks"];
        assert_eq!(checks[0]["limit"], json!(10_000));
    }
    for arguments in [
        "simulate lesson:memory --strategy keep-recent --budget 1.500k",
        "export lesson:memory --format svg -o out --budget 1.500k",
        "show lesson:memory --call 1.500k",
        "budget project --limit total=1.500k",
    ] {
        let run = home.run(arguments);
        assert_eq!(run.status, 2);
        assert_says(&run.stderr, "could mean 1500 or 1500000");
    }
}

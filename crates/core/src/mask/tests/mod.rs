mod texts;
mod threads;

/// Made at run time, so that no scanner takes this file for a leak.
fn fake_key(prefix: &str) -> String {
    [prefix, &"Zq7Xw2Kp".repeat(5)].concat()
}

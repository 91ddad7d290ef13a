//! What became of the requests, to be told once the agent has given the terminal back.

use ctxview_core::text::count;

#[derive(Default)]
pub struct Tally {
    pub calls: usize,
    pub other_requests: usize,
    pub sockets: usize,
    pub cut_replies: usize,
    /// How many requests the upstream refused, and the last one's status.
    pub refused: Option<(usize, u16)>,
    /// How many did not reach it, and the last cause.
    pub unreached: Option<(usize, String)>,
    /// How many calls could not be recorded, and the last cause.
    pub lost: Option<(usize, String)>,
}

pub fn note<T>(faults: &mut Option<(usize, T)>, last: T) {
    *faults = Some((faults.as_ref().map_or(1, |(amount, _)| amount + 1), last));
}

impl Tally {
    pub fn warnings(&self, status: i32, likely_cause: &str) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some((amount, cause)) = &self.lost {
            let calls = count(*amount, "call");
            warnings.push(format!(
                "{calls} reached the model, but could not be recorded ({cause})."
            ));
        }
        if let Some((amount, cause)) = &self.unreached {
            let requests = count(*amount, "request");
            warnings.push(format!(
                "{requests} did not reach {cause}. Check your connection, or name the right address with --upstream."
            ));
        }
        if let Some((amount, status)) = self.refused {
            let requests = count(amount, "request");
            warnings.push(format!(
                "The provider refused {requests}, the last with status {status}. A refused request is no call."
            ));
        }
        if self.cut_replies > 0 {
            let times = count(self.cut_replies, "time");
            warnings.push(format!(
                "The provider broke off a reply {times}. What had come is recorded."
            ));
        }
        if self.sockets > 0 {
            warnings.push(
                "What went through a WebSocket is not recorded. Have the program use HTTP.".into(),
            );
        }
        if self.calls == 0 && warnings.is_empty() {
            let others = match self.other_requests {
                0 => String::new(),
                amount => format!(", only {}", count(amount, "other request")),
            };
            let cause = match status {
                0 => "If the agent did answer, it passed the proxy by".into(),
                _ => format!(
                    "The agent ended with status {status}, perhaps before it asked. Otherwise it passed the proxy by"
                ),
            };
            warnings.push(format!(
                "No request for a model arrived{others}. {cause}. {likely_cause}."
            ));
        }
        warnings
    }
}

//! The class's eviction rules in order, without names.

use serde::Serialize;
use ts_rs::TS;

use crate::assignment::{Mark, MarkedTask};
use crate::rule::RuleScore;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Ranking {
    pub task: String,
    /// By misses over all sessions, and then by cost. The sliding window is among them.
    pub places: Vec<RankingPlace>,
    /// How many rules end in a fault, and so have no place.
    pub failing: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RankingPlace {
    /// On the lab's session, and then on the one that was kept back.
    pub scores: Vec<RuleScore>,
    /// How many students' rules score so. 0 is the sliding window.
    pub rules: usize,
}

impl Ranking {
    /// `students` has each one's marks.
    pub fn all_in<'a>(
        tasks: &[MarkedTask],
        students: impl Iterator<Item = &'a [Mark]> + Clone,
    ) -> Vec<Self> {
        let ranking = |(at, task): (usize, &MarkedTask)| {
            let mut runs = students
                .clone()
                .filter_map(|marks| Some(&marks.get(at)?.outcomes));
            let first = runs.clone().find(|it| !it.is_empty())?;
            let sliding = first.iter().map(|it| RuleScore {
                misses: it.sliding_misses,
                cost: 1.0,
            });
            let mut places = vec![RankingPlace {
                scores: sliding.collect(),
                rules: 0,
            }];
            let mut failing = 0;
            for outcomes in runs.by_ref().filter(|it| !it.is_empty()) {
                let scores: Option<Vec<_>> = outcomes.iter().map(|it| it.score).collect();
                let Some(scores) = scores else {
                    failing += 1;
                    continue;
                };
                match places[1..].iter_mut().find(|place| place.scores == scores) {
                    Some(place) => place.rules += 1,
                    None => places.push(RankingPlace { scores, rules: 1 }),
                }
            }
            places.sort_by(|a, b| {
                a.misses()
                    .cmp(&b.misses())
                    .then(a.cost().total_cmp(&b.cost()))
            });
            Some(Self {
                task: task.id.clone(),
                places,
                failing,
            })
        };
        tasks.iter().enumerate().filter_map(ranking).collect()
    }
}

impl RankingPlace {
    fn misses(&self) -> usize {
        self.scores.iter().map(|it| it.misses).sum()
    }

    fn cost(&self) -> f64 {
        self.scores.iter().map(|it| it.cost).sum()
    }
}

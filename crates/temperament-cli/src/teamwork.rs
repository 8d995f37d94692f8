//! What is new in an agent's reservations, its interactions and its squad.

use std::collections::HashMap;

use temperament::{
    AgentId, Crowd, Explanation, GroupId, InteractionReport, InteractionState, OrderReport, OrderState, SquadReport,
};

/// The lines that held at the last telling. A squad's are kept for its group, or each member would repeat them.
#[derive(Default)]
pub struct Teamwork {
    agents: HashMap<AgentId, Vec<String>>,
    squads: HashMap<GroupId, SquadReport>,
}

impl Teamwork {
    /// The lines of this explanation that have not been told yet.
    pub fn news(&mut self, crowd: &Crowd, agent: AgentId, explanation: &Explanation) -> Vec<String> {
        // The proposer tells of a refusal at once. The other may not decide anything until much later.
        let is_told = |one: &&InteractionReport| one.proposed || one.state != InteractionState::Declined;
        let interactions = explanation.interactions.iter().filter(is_told).map(ToString::to_string);
        let mut news: Vec<String> = explanation.reservations.iter().cloned().chain(interactions).collect();
        let known = self.agents.insert(agent, news.clone()).unwrap_or_default();
        news.retain(|line| !known.contains(line));

        if let (Some(squad), Ok(group)) = (&explanation.squad, crowd.group_of(agent)) {
            news.extend(squad_news(squad, self.squads.insert(group, squad.clone()).as_ref()));
        }
        news
    }
}

fn squad_news(squad: &SquadReport, known: Option<&SquadReport>) -> Vec<String> {
    let mut news = Vec::new();
    if known.is_none_or(|known| known.leader != squad.leader) {
        news.push(format!("squad: {} leads", squad.leader.as_deref().unwrap_or("nobody")));
    }
    let problem = squad.problem.as_ref().filter(|_| known.is_none_or(|known| known.problem != squad.problem));
    news.extend(problem.map(|problem| format!("squad: {problem}")));
    // A member that obeys is seen to choose its role.
    let gist = |order: &OrderReport| (order.agent, order.role.clone(), order.state == OrderState::Refused);
    let known: Vec<_> = known.into_iter().flat_map(|known| &known.orders).map(gist).collect();
    let orders = squad.orders.iter().filter(|order| !known.contains(&gist(order)));
    news.extend(orders.map(|order| format!("squad: {order}")));
    news
}

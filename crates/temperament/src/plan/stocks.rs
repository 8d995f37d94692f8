//! An estimate for goals that need much of something, which landmarks cannot see.
//!
//! A stock is a true-or-false fact, or a number that actions only add to and take from. Each stock gets a price per
//! unit such that no action gains more in worth than it costs. The worth of what the goal still lacks is then a lower
//! bound, and it follows chains: a house is worth its planks, and a plank its wood.

use super::condition::{Condition, Literal, fact_against_constant};
use super::domain::Action;
use super::lists::Lists;
use super::state::Layout;
use super::{Domain, DomainSpec, FactKind};
use crate::formula::{Binary, Formula, Unary};

/// Whole numbers up to this are exact.
const EXACT: f32 = 16_777_216.0;

/// Passes over the stocks to raise their prices. Prices are sound after any number of them.
const ROUNDS: usize = 4;

/// A fact, counted in the direction in which the goal wants it to go.
#[derive(Clone, Debug)]
struct Stock {
    fact: usize,
    sign: f32,
    /// The least that the goal accepts.
    wanted: Option<Formula>,
}

/// What one action does to one stock.
#[derive(Clone, Debug)]
struct Change {
    action: usize,
    stock: usize,
    /// The most that it adds.
    gain: Formula,
    /// The least that the action needs in stock.
    needed: Option<Formula>,
}

/// The stocks of a domain; none unless a number is among them.
#[derive(Clone, Debug, Default)]
pub(super) struct Stocks {
    /// Farthest from the goal first.
    stocks: Vec<Stock>,
    changes: Vec<Change>,
    changes_by_stock: Lists,
}

impl Stocks {
    pub(super) fn new(spec: &DomainSpec, facts: &[usize], goal: &Condition, actions: &[Action]) -> Self {
        let mut is_stock = vec![true; spec.facts.len()];
        for (fact, effect) in actions.iter().flat_map(|action| &action.computes) {
            is_stock[*fact] &= spec.facts[*fact] == FactKind::Bool || amount_added(spec, *fact, effect).is_some();
        }
        if !facts.iter().any(|&fact| is_stock[fact] && spec.facts[fact] == FactKind::Number) {
            return Self::default();
        }
        let mut stock_of = vec![None; spec.facts.len()];
        let mut stocks = Vec::new();
        for &fact in facts.iter().rev().filter(|&&fact| is_stock[fact]) {
            let wanted = |sign| least(spec, goal, fact, sign).map(|least| Stock { fact, sign, wanted: Some(least) });
            stock_of[fact] = Some(stocks.len());
            stocks.push(wanted(1.0).or_else(|| wanted(-1.0)).unwrap_or(Stock { fact, sign: 1.0, wanted: None }));
        }
        let mut changes = Vec::new();
        for (index, action) in actions.iter().enumerate() {
            for (fact, effect) in &spec.actions[action.source].effects {
                let Some(stock) = stock_of[*fact] else { continue };
                let sign = stocks[stock].sign;
                let needed = least(spec, &action.needs.condition, *fact, sign);
                let gain = match (spec.facts[*fact], amount_added(spec, *fact, effect)) {
                    (FactKind::Number, Some(amount)) => signed(amount, sign),
                    (kind, _) => {
                        let most = effect.as_constant().map_or(sign.max(0.0), |value| sign * kind.stored(value));
                        let least = needed.as_ref().and_then(Formula::as_constant).unwrap_or(sign.min(0.0));
                        Formula::constant(most - least)
                    }
                };
                changes.push(Change { action: index, stock, gain, needed });
            }
        }
        let pairs = (0..).zip(&changes).map(|(index, change)| (change.stock as u32, index));
        Self { changes_by_stock: Lists::new(stocks.len(), pairs), stocks, changes }
    }
}

fn signed(formula: Formula, sign: f32) -> Formula {
    if sign > 0.0 { formula } else { formula.unary(Unary::Negate) }
}

/// What an effect of the form `fact + amount` or `fact - amount` adds.
fn amount_added(spec: &DomainSpec, fact: usize, effect: &Formula) -> Option<Formula> {
    match fact_against_constant(spec, effect, fact)? {
        (Binary::Add, amount) => Some(amount),
        (Binary::Subtract, amount) => Some(signed(amount, -1.0)),
        _ => None,
    }
}

/// The least that `sign` times a fact can be while a condition holds, if the condition says.
fn least(spec: &DomainSpec, condition: &Condition, fact: usize, sign: f32) -> Option<Formula> {
    if condition.literals.binary_search(&Literal { fact, value: sign > 0.0 }).is_ok() {
        return Some(Formula::constant(sign.max(0.0)));
    }
    let mut tests = condition.tests.iter().filter(|_| spec.facts[fact] == FactKind::Number);
    tests.find_map(|test| match fact_against_constant(spec, &test.formula, fact)? {
        (Binary::Greater | Binary::GreaterOrEqual | Binary::Equal, bound) if sign > 0.0 => Some(bound),
        (Binary::Less | Binary::LessOrEqual, bound) if sign < 0.0 => Some(signed(bound, sign)),
        _ => None,
    })
}

/// The stocks as one query prices them.
#[derive(Debug, Default)]
pub(super) struct Market {
    /// By change.
    gains: Vec<f64>,
    /// By stock: the least that is there when the goal holds, if it is worth pricing, and the price.
    floors: Vec<Option<f64>>,
    prices: Vec<f64>,
    /// By action: its cost less the worth that it gains.
    margins: Vec<f64>,
}

impl Market {
    /// Forgets the prices, so that every shortfall is 0.
    pub(super) fn close(&mut self) {
        self.prices.clear();
    }

    /// Prices the stocks, given the cost of each action. `values` holds the start.
    pub(super) fn open(&mut self, domain: &Domain, costs: &[f32], values: &[f32]) {
        let Stocks { stocks, changes, changes_by_stock } = &domain.stocks;
        self.margins.clear();
        self.margins.extend(costs.iter().map(|&cost| f64::from(cost)));
        self.gains.clear();
        self.gains.resize(changes.len(), 0.0);
        self.prices.clear();
        self.prices.resize(stocks.len(), 0.0);
        self.floors.clear();
        for stock in 0..stocks.len() {
            let floor = self.survey(domain, stock, costs, values);
            self.floors.push(floor);
        }
        for stock in (0..ROUNDS).flat_map(|_| 0..stocks.len()).filter(|&stock| self.floors[stock].is_some()) {
            let gains =
                changes_by_stock.get(stock).iter().map(|&it| (changes[it as usize].action, self.gains[it as usize]));
            let room = gains.clone().filter(|&(_, gain)| gain > 0.0).map(|(action, gain)| self.margins[action] / gain);
            let rise = room.fold(f64::INFINITY, f64::min);
            if rise.is_finite() && rise > 0.0 {
                self.prices[stock] += rise;
                gains.for_each(|(action, gain)| self.margins[action] -= rise * gain);
            }
        }
    }

    /// Works out the gains of a stock, and returns its floor.
    fn survey(&mut self, domain: &Domain, index: usize, costs: &[f32], values: &[f32]) -> Option<f64> {
        let stock = &domain.stocks.stocks[index];
        let value = |formula: &Formula| formula.evaluate(|slot| values[slot.index()]);
        let (start, wanted) = (stock.sign * values[stock.fact], stock.wanted.as_ref().map(value));
        let size = start.abs() + wanted.map_or(0.0, f32::abs);
        let mut is_sound = size <= EXACT;
        let mut lowest: Option<f32> = None;
        for &position in domain.stocks.changes_by_stock.get(index) {
            let change = &domain.stocks.changes[position as usize];
            if costs[change.action].is_infinite() {
                continue;
            }
            let gain = value(&change.gain);
            let needed = change.needed.as_ref().map(value).filter(|needed| !needed.is_nan());
            is_sound &= gain.abs() <= EXACT;
            // A sum of fractions may round upwards.
            let rounding =
                if gain.fract() == 0.0 { 0.0 } else { f32::EPSILON * size.max(needed.map_or(0.0, f32::abs)) };
            self.gains[position as usize] = f64::from(gain) + f64::from(rounding);
            if gain < 0.0 {
                lowest = Some(lowest.unwrap_or(start).min(needed.map_or(f32::NEG_INFINITY, |needed| needed + gain)));
            }
        }
        // A stock that the goal does not want and that nothing uses up could only lower the estimate.
        wanted.or(lowest).filter(|floor| is_sound && floor.is_finite()).map(f64::from)
    }

    /// A lower bound on the share of the remaining cost that [`Self::spare`] leaves out.
    #[inline]
    pub(super) fn shortfall(&self, stocks: &Stocks, layout: &Layout, state: &[u64]) -> f32 {
        let mut worth = 0.0;
        for ((stock, floor), &price) in stocks.stocks.iter().zip(&self.floors).zip(&self.prices) {
            if let Some(floor) = floor.filter(|_| price > 0.0) {
                worth += price * (floor - f64::from(stock.sign * layout.read(stock.fact, state, &[])));
            }
        }
        if worth > 0.0 { worth as f32 } else { 0.0 }
    }

    /// The part of an action's cost that the prices do not account for, and that another estimate may add.
    pub(super) fn spare(&self, action: usize, cost: f32) -> f32 {
        match self.margins[action] as f32 {
            margin if margin >= cost => cost,
            // What is left by rounding would only make for worthless landmarks.
            margin if margin > cost * f32::EPSILON => margin,
            _ => 0.0,
        }
    }
}

//! Estimates for goals that need much of something, which landmarks cannot see. The larger of two is used.
//!
//! By worth: each stock gets a price such that no action gains more than it costs, and the estimate is the worth of
//! what the goal lacks. That weighs different ways to the same thing, but lets a surplus of gold pay for missing wood.
//!
//! By orders: what the goal lacks must be made, and so must whatever every way of making it uses up. Each unit is
//! charged the least labour that it can take.

use super::Domain;
use super::stocks::Stocks;
use crate::formula::Formula;

/// Whole numbers up to this are exact.
const EXACT: f32 = 16_777_216.0;

/// Passes over the stocks, to raise prices or to pass orders on. The result is sound after any number of them.
const ROUNDS: usize = 4;

/// A stock that counts towards the estimates.
#[derive(Clone, Copy, Debug, Default)]
struct Good {
    stock: usize,
    /// The least that is there when the goal holds.
    floor: f64,
    price: f64,
    /// The cost of making a unit, apart from what that uses up.
    labour: f64,
    /// How much is made at a time, if that is always the same whole number.
    batch: Option<f64>,
    /// What is still to be ordered, in the state that is being assessed.
    lacking: f64,
}

/// The least of one good that making a unit of another uses up.
#[derive(Clone, Copy, Debug)]
struct Ingredient {
    product: usize,
    material: usize,
    amount: f64,
}

/// The stocks as one query prices them.
#[derive(Debug, Default)]
pub(super) struct Market {
    /// Farthest from the goal first.
    goods: Vec<Good>,
    /// By product, nearest the goal first.
    ingredients: Vec<Ingredient>,
    /// By stock.
    good_of: Vec<Option<usize>>,
    /// By change; 0 for an action that is not open.
    gains: Vec<f64>,
    /// By action: its cost less the worth that it gains, and the share of that worth not yet counted as labour.
    margins: Vec<f64>,
    unclaimed: Vec<f64>,
    /// Goods and ingredients visited since this was last taken.
    pub work: usize,
}

impl Market {
    /// Forgets the goods, so that every shortfall is 0.
    pub(super) fn close(&mut self) {
        self.goods.clear();
        self.ingredients.clear();
        self.work = 0;
    }

    /// Prices the stocks, given the cost of each action. `values` holds the start.
    pub(super) fn open(&mut self, domain: &Domain, costs: &[f32], values: &[f32]) {
        let stocks = &domain.stocks;
        self.close();
        self.gains.clear();
        self.gains.resize(stocks.changes.len(), 0.0);
        self.good_of.clear();
        for stock in 0..stocks.stocks.len() {
            let floor = self.survey(domain, stock, costs, values);
            self.good_of.push(floor.map(|_| self.goods.len()));
            self.goods.extend(floor.map(|floor| Good { stock, floor, ..Good::default() }));
        }
        self.margins.clear();
        self.margins.extend(costs.iter().map(|&cost| f64::from(cost)));
        for _ in 0..ROUNDS {
            for good in &mut self.goods {
                good.price += claim(gains_of(stocks, &self.gains, good.stock), &mut self.margins);
            }
        }
        self.unclaimed.clear();
        for (action, &cost) in costs.iter().enumerate() {
            self.unclaimed.push(f64::from(cost) - f64::from(self.spare(action, cost)));
        }
        for good in (0..self.goods.len()).rev() {
            let mut makers = gains_of(stocks, &self.gains, self.goods[good].stock).filter(|&(_, gain)| gain > 0.0);
            self.goods[good].labour = claim(makers.clone(), &mut self.unclaimed);
            let Some((maker, batch)) = makers.next() else { continue };
            self.goods[good].batch = (batch.fract() == 0.0 && makers.all(|(_, gain)| gain == batch)).then_some(batch);
            drop(makers);
            self.list_ingredients(stocks, good, maker);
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

    /// Notes those things that one maker of a product uses up, and that all its other makers use up too.
    fn list_ingredients(&mut self, stocks: &Stocks, product: usize, maker: usize) {
        let goods_changed_by = |action: usize| {
            let changes = stocks.changes_by_action.get(action).iter().map(|&it| it as usize);
            changes.filter_map(|it| Some((self.good_of[stocks.changes[it].stock]?, self.gains[it])))
        };
        for (material, _) in goods_changed_by(maker).filter(|&(_, gain)| gain < 0.0) {
            let makers = gains_of(stocks, &self.gains, self.goods[product].stock).filter(|&(_, gain)| gain > 0.0);
            let amounts = makers.map(|(action, gain)| {
                let used = goods_changed_by(action).find(|&(good, _)| good == material).map_or(0.0, |it| -it.1);
                // An action with several products shares out what it uses.
                used / gain / goods_changed_by(action).filter(|&(_, gain)| gain > 0.0).count() as f64
            });
            let amount = amounts.fold(f64::INFINITY, f64::min);
            if amount > 0.0 {
                self.ingredients.push(Ingredient { product, material, amount });
            }
        }
    }

    /// A lower bound on the share of the remaining cost that [`Self::spare`] leaves out.
    #[inline]
    pub(super) fn shortfall(&mut self, domain: &Domain, state: &[u64]) -> f32 {
        if self.goods.is_empty() {
            return 0.0;
        }
        let mut worth = 0.0;
        for good in &mut self.goods {
            let stock = &domain.stocks.stocks[good.stock];
            good.lacking = good.floor - f64::from(stock.sign * domain.layout.read(stock.fact, state, &[]));
            worth += good.price * good.lacking;
        }
        worth.max(self.labour_on_orders()) as f32
    }

    fn labour_on_orders(&mut self) -> f64 {
        let mut labour = 0.0;
        for _ in 0..ROUNDS {
            self.work += 2 * (self.goods.len() + self.ingredients.len());
            let mut ingredients = self.ingredients.iter().peekable();
            let mut is_settled = true;
            for product in (0..self.goods.len()).rev() {
                let good = &mut self.goods[product];
                // The allowance keeps a rounding error from ordering a whole batch more.
                let order =
                    good.batch.map_or(good.lacking, |batch| libm::ceil(good.lacking / batch - 1e-3) * batch).max(0.0);
                good.lacking -= order;
                labour += order * good.labour;
                while let Some(ingredient) = ingredients.next_if(|it| it.product == product) {
                    self.goods[ingredient.material].lacking += order * ingredient.amount;
                    is_settled &= order == 0.0 || ingredient.material < product;
                }
            }
            if is_settled {
                break;
            }
        }
        labour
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

/// Each action that changes a stock, with its gain.
fn gains_of<'a>(stocks: &'a Stocks, gains: &'a [f64], stock: usize) -> impl Iterator<Item = (usize, f64)> + Clone + 'a {
    stocks.changes_by_stock.get(stock).iter().map(|&it| (stocks.changes[it as usize].action, gains[it as usize]))
}

/// The highest rate per unit gained that the funds of every action can bear. Takes it out of them.
fn claim(gains: impl Iterator<Item = (usize, f64)> + Clone, funds: &mut [f64]) -> f64 {
    let bearable = gains.clone().filter(|&(_, gain)| gain > 0.0).map(|(action, gain)| funds[action] / gain);
    let rate = bearable.fold(f64::INFINITY, f64::min);
    if !rate.is_finite() || rate <= 0.0 {
        return 0.0;
    }
    gains.for_each(|(action, gain)| funds[action] -= rate * gain);
    rate
}

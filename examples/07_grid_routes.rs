//! The route search on its own, on a grid. Each character has a cost for the same map.
//!
//! ```text
//! bold, cost 8.5:
//! *******
//! .@@@@@.
//! .......
//! wary, cost 10:
//! *.....*
//! *@@@@@*
//! *******
//! ```

use temperament::{Cell, Grid, RouteOutcome, RouteSearch, StepCost};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut yard = Grid::from_rows(&[".......", ".@@@@@.", "......."])?;
    let light = yard.add_layer("light");
    for x in 1..6 {
        yard.set_layer_cell(light, Cell::new(x, 0), 1.0)?;
    }

    let mut search = RouteSearch::default();
    for (name, dislike_of_light) in [("bold", 0.5), ("wary", 3.0)] {
        let step_cost = StepCost::linear(1.0, &[(light, dislike_of_light)]);
        let RouteOutcome::Found { cost } = search.find(&yard, &step_cost, Cell::new(0, 0), Cell::new(6, 0)) else {
            return Err("there is no way".into());
        };
        println!("{name}, cost {cost}:");
        let letter = |cell| match (search.cells().contains(&cell), yard.is_open(cell)) {
            (true, _) => '*',
            (false, true) => '.',
            (false, false) => '@',
        };
        for y in 0..yard.height() {
            println!("{}", (0..yard.width()).map(|x| letter(Cell::new(x, y))).collect::<String>());
        }
    }
    Ok(())
}

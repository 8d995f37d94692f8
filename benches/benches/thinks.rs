//! The cost of one tick, for each agent: a tree, a choice, and a whole combatant.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use temperament_benches::{crowd_scene, tree_scene, utility_scene};

fn thinks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("think");
    group.throughput(Throughput::Elements(tree_scene::AGENTS as u64));

    let script = tree_scene::Script::new(500);
    for (name, extras) in [("tree", tree_scene::Extras::default()), ("tree_walked", tree_scene::Extras::WALKED)] {
        let (mut scene, mut redraws) = (tree_scene::Scene::new(&script, extras), script.redraws.iter().cycle());
        group.bench_function(name, |bencher| bencher.iter(|| redraws.next().map(|redraws| scene.tick(redraws))));
    }

    for (name, ticks) in [("utility", vec![Vec::new()]), ("utility_changing", utility_scene::redraws(50))] {
        let (mut scene, mut ticks) =
            (utility_scene::Scene::new(&utility_scene::Inputs::drawn(), true), ticks.iter().cycle());
        group.bench_function(name, |bencher| bencher.iter(|| ticks.next().map(|redraws| scene.tick(redraws))));
    }

    let script = crowd_scene::Script::new(tree_scene::AGENTS, 500);
    let mut scene = crowd_scene::Scene::new(crowd_scene::Scene::definitions(), &script);
    let mut incidents = script.incidents.iter().cycle();
    group.bench_function("crowd", |bencher| bencher.iter(|| incidents.next().map(|incidents| scene.tick(incidents))));
    group.finish();
}

criterion_group!(benches, thinks);
criterion_main!(benches);

//! What a route costs to find: plain, prepared, in slices, as a flood, and against the size of the map.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use temperament::{RouteOutcome, RouteSearch};
use temperament_benches::route_scene::{Query, STANDARD_SIDE, Scene, step_cost};

/// One iteration answers this many queries, so that every sample does the same work.
const QUERIES: usize = 20;

fn for_each_query(scene: &Scene, mut work: impl FnMut(&mut RouteSearch, Query)) -> impl FnMut() {
    let mut search = RouteSearch::default();
    move || scene.queries.iter().for_each(|&query| work(&mut search, black_box(query)))
}

fn whole_routes(scene: &Scene) -> impl FnMut() {
    for_each_query(scene, |search, query| _ = black_box(scene.answer(search, query)))
}

fn route(criterion: &mut Criterion) {
    let mut scene = Scene::generated(STANDARD_SIDE, QUERIES);
    let mut group = criterion.benchmark_group("route");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(QUERIES as u64));
    group.bench_function("plain", |bencher| bencher.iter(whole_routes(&scene)));
    group.bench_function("in_slices_of_100", |bencher| {
        bencher.iter(for_each_query(&scene, |search, query| {
            let cost = step_cost(query.caution);
            search.begin(&scene.grid, &cost, query.from, query.to);
            while search.resume(&scene.grid, &cost, 100) == RouteOutcome::OutOfBudget {}
        }));
    });
    group.bench_function("best_cell_within_30", |bencher| {
        bencher.iter(for_each_query(&scene, |search, query| {
            let cost = step_cost(query.caution);
            search.begin_flood(&scene.grid, &cost, query.from, 30.0);
            search.resume(&scene.grid, &cost, u64::MAX);
            black_box(search.best_cell(&scene.grid, |cell, cost| Some(f32::from(cell.x) - cost)));
        }));
    });
    scene.prepare();
    group.bench_function("prepared", |bencher| bencher.iter(whole_routes(&scene)));
}

fn route_by_map_size(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("route_by_map_size");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(QUERIES as u64));
    for side in [64, 128, 256, 512, 1024] {
        let mut scene = Scene::generated(side, QUERIES);
        group.bench_function(BenchmarkId::new("plain", side), |bencher| bencher.iter(whole_routes(&scene)));
        scene.prepare();
        group.bench_function(BenchmarkId::new("prepared", side), |bencher| bencher.iter(whole_routes(&scene)));
    }
}

criterion_group!(benches, route, route_by_map_size);
criterion_main!(benches);

//! What a plan costs to find, against the number of actions, the number of facts and the length of the plan.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use temperament_benches::plan_sweeps::{Batch, Mode, Sweep};

fn plans(criterion: &mut Criterion) {
    for sweep in Sweep::ALL {
        let mut group = criterion.benchmark_group(format!("plan_by_{}", sweep.name));
        group.sample_size(10).sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(Batch::PLANS as u64));
        for &value in sweep.values {
            for mode in Mode::ALL {
                // Loading is slow beside planning, so it waits until the benchmark is known to be selected.
                let mut batch = None;
                group.bench_function(BenchmarkId::new(mode.name(), value), |bencher| {
                    let batch = batch.get_or_insert_with(|| Batch::new((sweep.size)(value), mode));
                    bencher.iter(|| batch.plan_all());
                });
            }
        }
    }
}

criterion_group!(benches, plans);
criterion_main!(benches);
